week: 4
order: 1
book: 3.3.1
cover: { panels: posterior, preset: wrong-prior, step: 60, parameters: { likelihood: false } }

figures:
  mystery:
    parameters:
      &kitchenScale {
        true-mean: 120,
        sd: 10,
        prior-mean: 100,
        prior-sd: 40,
        seed: 6,
        n: 400,
        hold: true,
        free-height: true,
        likelihood: false,
      }
    exercise: hide-truth
    step: 5
    panels: data
    controls: observe
    hide: captions,notes
    labels: &weight { en: reading (g), ja: 測定値（g） }
  averaging:
    parameters: *kitchenScale
    step: 4
    panels: posterior
    controls: timeline
    hide: notes
  label:
    data: [130]
    parameters: { sd: 10, prior-mean: 100, prior-sd: 10, hold: true }
    panels: posterior
    controls: prior-sd
    hide: notes,history
    labels: *weight
  nextReading:
    parameters: *kitchenScale
    step: 4
    panels: posterior,predictive
    controls: timeline
    hide: notes,history
    labels: *weight
  light:
    preset: michelson
    parameters: { question: above, threshold: 792, likelihood: false }
    panels: posterior
    controls: timeline
    hide: notes,history
  misread:
    preset: outlier
    parameters: { hold: true, likelihood: false }
    step: 10
    panels: posterior
    hide: notes,history
  planner:
    parameters: { true-mean: 120, sd: 10, prior-mean: 100, prior-sd: 10, seed: 6, n: 40, likelihood: false }
    step: 0
    panels: posterior
    controls: timeline
    hide: notes,history,truth

scenes:
  after4: { figure: averaging }
  after16: { figure: averaging, step: 16 }
  after64: { figure: averaging, step: 64 }
  equalTrust:
    figure: label
    annotations:
      - { panel: posterior, x: equalMean, en: Halfway, ja: ちょうど中間 }
  firmLabel: { figure: label, parameters: { prior-sd: 5 } }
  manyReadings: { figure: nextReading, step: 400 }
  threeReadings: { data: [104, 112, 120], parameters: { sd: 10, prior-mean: 100, prior-sd: 10 } }
  afterOutlier:
    figure: misread
    step: 11
    annotations:
      - { panel: posterior, x: afterOutlier.posterior.mean, en: "Sure, and wrong", ja: 自信満々で外れている }
  enough: { figure: planner, step: 24 }

values:
  getSd: "({ precision }) => precision ** -0.5"
  getMargin: "({ posterior }) => quantile(posterior, 0.975) - posterior.mean"
  weight: mystery.parameters["true-mean"]
  firstAverage: mystery.data[0].slice(0, 5).reduce((sum, x) => sum + x) / 5
  margin4: getMargin(after4)
  margin16: getMargin(after16)
  margin64: getMargin(after64)
  equalMean: label.posterior.mean
  firmMean: firmLabel.posterior.mean
  lateMeanSd: getSd(manyReadings.posterior)
  lateNextSd: getSd(manyReadings.predictive)
  lightMean: light.posterior.mean
  lightMargin: getMargin(light)
  threeMean: threeReadings.posterior.mean
  meanBefore: misread.posterior.mean
  meanAfter: afterOutlier.posterior.mean
  outlierValue: afterOutlier.data[0][10]
  enoughSd: getSd(enough.posterior)

checks:
  - Math.abs(margin16 / margin4 - 0.5) < 0.02 && Math.abs(margin64 / margin16 - 0.5) < 0.02
  - cdf(light.posterior, 792) < 1e-12
  - getSd(afterOutlier.posterior) < getSd(misread.posterior) && meanAfter > meanBefore + 10

givens:
  299000: the origin of Michelson's scale, in km/s
  1879: the year of the experiment
  25: the square of 10 over 2

guess: { figure: mystery, answer: weight, unit: g, range: [100, 160, 1] }

exercises:
  weightedMean: { answer: threeMean, unit: g, tolerance: 0.3 }
  outlier:
    figure: misread
    reveal: afterOutlier
    answer: "meanAfter < meanBefore + 2 ? 1 : getSd(afterOutlier.posterior) > getSd(misread.posterior) ? 2 : 3"
  sampleSize:
    figure: planner
    goal: Math.abs(figure.posterior.precision ** -0.5 - enoughSd) < 0.02
    solution: enough

graph: |
  m   0,0   fixed    $\prior{m}$
  lm  0,1   fixed    $\prior{\lambda_\mu}$
  mu  1,0.5 unknown  $\posterior{\mu}$ <- m lm
  x   2,0.5 observed $\data{x_n}$ <- mu l
  l   3,0.5 fixed    $\lambda$
  plate $N$ x
