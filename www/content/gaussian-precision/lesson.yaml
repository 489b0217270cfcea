week: 4
order: 2
book: 3.3.2
cover: { panels: predictive, preset: wrong-prior, step: 10 }

figures:
  mystery:
    parameters: &testedScale { mean: 100, true-sd: 10, prior-a: 1, prior-b: 25, seed: 3, n: 200, likelihood: false }
    exercise: hide-truth
    step: 5
    panels: data
    controls: observe
    hide: captions,notes
    labels: &reading { en: reading (g), ja: 測定値（g） }
  spread:
    parameters: { mean: 100, true-sd: 10, prior-a: 1, prior-b: 25, seed: 3, n: 200, likelihood: false }
    step: 5
    panels: posterior
    controls: timeline
    hide: notes,captions
  squares:
    data: [97, 104, 102, 95, 101, 130]
    parameters: { mean: 100, prior-a: 1, prior-b: 25, likelihood: false }
    step: 5
    panels: posterior
    controls: timeline
    hide: notes,captions
  tails:
    parameters:
      {
        mean: 100,
        true-sd: 10,
        prior-a: 1,
        prior-b: 100,
        seed: 1,
        n: 200,
        quantity: next,
        question: above,
        threshold: 130,
      }
    step: 2
    panels: predictive
    controls: timeline
    hide: notes
    labels: *reading
  pessimist:
    preset: wrong-prior
    parameters: { likelihood: false }
    step: 0
    panels: posterior
    hide: notes,history,captions
  brochure:
    data: [110, 90]
    parameters: { mean: 100, prior-a: 1, prior-b: 50, hold: true }
    panels: posterior
    controls: prior-b
    hide: notes,history

scenes:
  after5: { figure: spread }
  after200: { figure: spread, step: 200 }
  smallErrors: { figure: squares }
  oneBigError:
    figure: squares
    step: 6
    annotations:
      - {
          panel: posterior,
          x: oneBigError.posterior.shape / oneBigError.posterior.rate,
          en: One reading did this,
          ja: たった 1 回でここまで,
        }
  thinTails: { figure: tails, step: 200 }
  twoErrors: { data: [106, 92], parameters: { mean: 100, prior-a: 1, prior-b: 22 } }
  pessimistAfter50: { figure: pessimist, step: 50 }
  solvedBrochure: { figure: brochure, parameters: { prior-b: 100 } }

values:
  getTypical: "({ posterior }) => Math.sqrt(posterior.rate / posterior.shape)"
  getBound: "({ posterior }, p) => quantile(posterior, 1 - p) ** -0.5"
  noise: mystery.parameters["true-sd"]
  firstError: Math.sqrt(mystery.data[0].slice(0, 5).reduce((sum, x) => sum + (x - 100) ** 2, 0) / 5)
  low5: getBound(after5, 0.025)
  high5: getBound(after5, 0.975)
  low200: getBound(after200, 0.025)
  high200: getBound(after200, 0.975)
  priorSquares: 2 * smallErrors.parameters["prior-b"]
  smallSquares: 2 * smallErrors.posterior.rate - priorSquares
  bigSquare: 2 * (oneBigError.posterior.rate - smallErrors.posterior.rate)
  typicalBefore: getTypical(smallErrors)
  typicalAfter: getTypical(oneBigError)
  earlyRisk: 1 - cdf(tails.predictive, 130)
  lateRisk: 1 - cdf(thinTails.predictive, 130)
  twoTypical: getTypical(twoErrors)
  pessimistStart: getTypical(pessimist)
  pessimistEnd: getTypical(pessimistAfter50)
  startPrecision: pessimist.posterior.shape / pessimist.posterior.rate
  progress: (pessimistEnd ** -2 - startPrecision) / (0.01 - startPrecision)
  targetPrecision: solvedBrochure.posterior.shape / solvedBrochure.posterior.rate

checks:
  - firstError < 0.7 * noise && low5 < noise && noise < high5
  - earlyRisk > 5 * lateRisk
  - pessimist.posterior.shape === 25 && Math.abs(pessimist.parameters["true-sd"] - 10) < 1e-6

givens:
  30: the error of a reading of 130
  6: the error of a reading of 106
  8: the error of a reading of 92
  44: twice the exercise's prior rate
  4: two imagined readings and two real ones

guess: { figure: mystery, answer: noise, unit: g, range: [0, 25, 0.5] }

exercises:
  typicalError: { answer: twoTypical, unit: g, tolerance: 0.1 }
  wrongPrior:
    figure: pessimist
    reveal: pessimistAfter50
    answer: "progress < 0.35 ? 1 : progress < 0.65 ? 2 : 3"
  findPrior:
    figure: brochure
    goal: Math.abs(figure.posterior.shape / figure.posterior.rate / targetPrecision - 1) < 0.04
    solution: solvedBrochure

graph: |
  a   0,0   fixed    $\prior{a}$
  b   0,1   fixed    $\prior{b}$
  l   1,0.5 unknown  $\posterior{\lambda}$ <- a b
  x   2,0.5 observed $\data{x_n}$ <- l mu
  mu  3,0.5 fixed    $\mu$
  plate $N$ x
