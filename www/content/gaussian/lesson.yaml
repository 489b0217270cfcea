week: 4
order: 3
book: 3.3.3
cover: { panels: posterior, preset: few-points, parameters: { likelihood: false } }

figures:
  mystery:
    parameters:
      &commute {
        true-mean: 30,
        true-sd: 5,
        prior-mean: 30,
        prior-beta: 0.1,
        prior-a: 1,
        prior-b: 25,
        seed: 4,
        n: 100,
        likelihood: false,
      }
    exercise: hide-truth
    step: 5
    panels: data
    controls: observe
    hide: captions,notes
    labels: &minutes { en: journey time (min), ja: 所要時間（分） }
  map:
    parameters:
      {
        true-mean: 30,
        true-sd: 5,
        prior-mean: 30,
        prior-beta: 0.1,
        prior-a: 1,
        prior-b: 25,
        seed: 4,
        n: 100,
        likelihood: false,
        hold: true,
      }
    step: 3
    panels: posterior
    controls: timeline
    hide: notes,captions,history
  agreement:
    data: [29, 30, 31, 30]
    parameters: &openPrior { prior-mean: 30, prior-beta: 0.1, prior-a: 1, prior-b: 4, likelihood: false }
    panels: data,mean
    controls: tools
    hide: notes,history
    labels: *minutes
  late:
    parameters:
      {
        true-mean: 30,
        true-sd: 5,
        prior-mean: 30,
        prior-beta: 0.1,
        prior-a: 1,
        prior-b: 25,
        seed: 4,
        n: 100,
        quantity: next,
        question: above,
        threshold: 40,
      }
    step: 5
    panels: predictive
    controls: timeline
    hide: notes
    labels: *minutes
  misread:
    preset: outlier
    parameters: { hold: true, likelihood: false }
    step: 10
    panels: mean
    hide: notes,history
  timetable:
    data: [34, 36, 35, 37, 33]
    parameters: { prior-mean: 20, prior-beta: 1, prior-a: 1, prior-b: 4, hold: true }
    panels: mean
    controls: prior-beta
    hide: notes,history

scenes:
  after3: { figure: map }
  after100: { figure: map, step: 100 }
  scattered: { figure: agreement, data: [18, 36, 42, 24] }
  lateLater: { figure: late, step: 100 }
  fourTrips: { data: [28, 34, 31, 37], parameters: { prior-mean: 20, prior-beta: 1 } }
  afterOutlier: { figure: misread, step: 11 }
  solvedTimetable: { figure: timetable, parameters: { prior-beta: 10 } }

values:
  getWidth: "({ intervals }) => intervals[0].high - intervals[0].low"
  usual: mystery.parameters["true-mean"]
  noise: mystery.parameters["true-sd"]
  firstAverage: mystery.data[0].slice(0, 5).reduce((sum, x) => sum + x) / 5
  closeLow: agreement.intervals[0].low
  closeHigh: agreement.intervals[0].high
  wideLow: scattered.intervals[0].low
  wideHigh: scattered.intervals[0].high
  earlyRisk: 1 - cdf(late.predictive, 40)
  lateRisk: 1 - cdf(lateLater.predictive, 40)
  fourMean: fourTrips.posterior.mean
  outlierValue: afterOutlier.data[0][10]
  widthRatio: getWidth(afterOutlier) / getWidth(misread)
  targetMean: solvedTimetable.posterior.mean

checks:
  - agreement.posterior.mean === scattered.posterior.mean
  - earlyRisk > 2 * lateRisk
  - afterOutlier.intervals[0].low < misread.parameters["true-mean"]
  - afterOutlier.posterior.mean > misread.posterior.mean + 10

guess: { figure: mystery, answer: usual, unit: min, range: [20, 45, 0.5] }

exercises:
  weightedMean: { answer: fourMean, unit: min, tolerance: 0.1 }
  outlier:
    figure: misread
    reveal: afterOutlier
    answer: "widthRatio < 1 ? 1 : widthRatio < 1.5 ? 2 : 3"
  findPrior:
    figure: timetable
    goal: Math.abs(figure.posterior.mean - targetMean) < 0.2
    solution: solvedTimetable

graph: |
  mb  0,0   fixed    $\prior{m, \beta}$
  ab  0,1.2 fixed    $\prior{a, b}$
  mu  1,0   unknown  $\posterior{\mu}$ <- mb l
  l   1,1.2 unknown  $\posterior{\lambda}$ <- ab
  x   2.2,0.6 observed $\data{x_n}$ <- mu l
  plate $N$ x
