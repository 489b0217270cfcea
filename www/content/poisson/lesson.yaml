week: 2
order: 2
book: 3.2.3
cover: { panels: predictive, step: 8 }

figures:
  mystery:
    parameters: &helpDesk { true-rate: 3.2, seed: 6, n: 400, hold: true, free-height: true, likelihood: false }
    exercise: hide-truth
    step: 4
    panels: data
    controls: observe
    hide: captions,notes
    labels: { en: calls in an hour, ja: 1 時間の着信数 }
  rates:
    parameters:
      { true-rate: 3.2, seed: 6, n: 400, prior-a: 1, prior-b: 0.1, hold: true, free-height: true, likelihood: false }
    step: 4
    panels: posterior
    controls: timeline
    hide: notes
  quietMachine:
    data: [0, 0, 0]
    parameters: { prior-a: 4, prior-b: 2, hold: true }
    panels: posterior
    controls: prior-a,prior-b
    hide: notes,history
  staffing:
    parameters:
      { true-rate: 3.2, seed: 6, n: 400, prior-a: 1, prior-b: 0.1, quantity: next, question: above, threshold: 8 }
    step: 2
    panels: predictive
    controls: timeline
    hide: notes
    labels: { en: calls in an hour, ja: 1 時間の着信数 }
  insects:
    preset: insects
    panels: predictive
    controls: timeline
    hide: notes
  stubborn:
    preset: wrong-prior
    parameters: { likelihood: false }
    step: 0
    panels: posterior
    hide: notes,history
  engineer:
    data: [0, 0, 0, 0]
    parameters: { prior-a: 3, prior-b: 1, hold: true }
    panels: posterior
    controls: prior-a,prior-b
    hide: notes,history

scenes:
  after4:
    figure: rates
    annotations:
      - { panel: posterior, x: 3.2, en: The truth is still plausible, ja: 真の値もまだ十分ありうる }
  after40: { figure: rates, step: 40 }
  after400: { figure: rates, step: 400 }
  firmEngineer: { figure: quietMachine, parameters: { prior-a: 40, prior-b: 20 } }
  staffedLater: { figure: staffing, step: 400 }
  typos: { data: [2, 0, 3, 1], parameters: { prior-a: 2, prior-b: 1 } }
  stubbornAfter20:
    figure: stubborn
    step: 20
    annotations:
      - { panel: posterior, x: stubbornMean, en: Only halfway there, ja: まだ道半ば }
  solvedEngineer: { figure: engineer, parameters: { prior-a: 12, prior-b: 4 } }

values:
  getMean: "({ posterior }) => posterior.shape / posterior.rate"
  rate: mystery.parameters["true-rate"]
  firstMean: (after4.posterior.shape - 1) / 4
  low4: quantile(after4.posterior, 0.025)
  high4: quantile(after4.posterior, 0.975)
  low40: quantile(after40.posterior, 0.025)
  high40: quantile(after40.posterior, 0.975)
  low400: quantile(after400.posterior, 0.025)
  high400: quantile(after400.posterior, 0.975)
  quietMean: getMean(quietMachine)
  firmMean: getMean(firmEngineer)
  earlyRisk: 1 - cdf(staffing.predictive, 8)
  lateRisk: 1 - cdf(staffedLater.predictive, 8)
  insectRate: getMean(insects)
  insectLow: quantile(insects.predictive, 0.025)
  insectHigh: quantile(insects.predictive, 0.975)
  insectsOutside: insects.data[0].filter((count) => count < insectLow || count > insectHigh).length / insects.n
  typoTotal: typos.posterior.shape - 2
  typoRate: getMean(typos)
  stubbornA: stubborn.posterior.shape
  stubbornStart: getMean(stubborn)
  stubbornTruth: stubborn.parameters["true-rate"]
  stubbornEvents: stubbornAfter20.posterior.shape - stubbornA
  stubbornMean: getMean(stubbornAfter20)
  engineerMean: getMean(solvedEngineer)

checks:
  - firstMean > rate && low4 < rate && rate < high4
  - earlyRisk > 5 * lateRisk
  - insectsOutside > 0.25
  - stubborn.posterior.rate === 20
  - Math.abs(stubbornMean - (stubbornStart + stubbornTruth) / 2) < 0.5

guess: { figure: mystery, answer: rate, range: [0, 10, 0.1] }

exercises:
  typoRateQuestion: { answer: typoRate, tolerance: 0.02 }
  wrongPrior:
    figure: stubborn
    reveal: stubbornAfter20
    answer: "stubbornMean > 8.5 ? 1 : stubbornMean > 5.5 ? 2 : 3"
  findPrior:
    figure: engineer
    goal: Math.abs(figure.model.prior.shape / figure.model.prior.rate - 3) < 0.3 && Math.abs(figure.posterior.shape / figure.posterior.rate - engineerMean) < 0.08
    solution: solvedEngineer

graph: |
  a      0,0   fixed    $\prior{a}$
  b      0,1   fixed    $\prior{b}$
  lambda 1,0.5 unknown  $\posterior{\lambda}$ <- a b
  x      2,0.5 observed $\data{x_n}$ <- lambda
  plate $N$ x
