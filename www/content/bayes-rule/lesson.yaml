week: 1
order: 1
cover: { panels: population }

figures:
  screening:
    step: 0
    panels: population
    hide: captions,notes
  crowd:
    panels: population
    controls: prevalence
    hide: notes
  rectangles:
    parameters: { prevalence: 0.2, sensitivity: 0.9, false-positive-rate: 0.09 }
    panels: areas
    controls: sensitivity,false-positive-rate
    hide: notes
  recipe:
    panels: posterior
    controls: prevalence
    hide: notes
  retest:
    parameters: { positive-count: 2 }
    panels: posterior
    controls: positive-count
    hide: notes
  urns:
    preset: urns
    step: 0
    panels: posterior
    controls: observe
    hide: notes,truth
  coins:
    parameters: { problem: coin, hypothesis-count: 3, beta-curve: false }
    panels: posterior
    controls: hypothesis-count
    hide: notes,truth
  betterTest:
    panels: population
    hide: notes
  evenOdds:
    panels: posterior
    controls: prevalence
    hide: notes

scenes:
  positive: { figure: screening, step: 1 }
  common: { figure: crowd, parameters: { prevalence: 0.2 } }
  rare: { figure: crowd, parameters: { prevalence: 0.001 } }
  useless: { figure: rectangles, parameters: { sensitivity: 0.5, false-positive-rate: 0.5 } }
  threePositives: { figure: retest, parameters: { positive-count: 3 } }
  oneDraw: { figure: urns, step: 1 }
  twoDraws: { figure: urns, step: 2 }
  allDraws: { figure: urns, step: 12 }
  elevenCoins: { figure: coins, parameters: { hypothesis-count: 11 } }
  manyCoins: { figure: coins, parameters: { hypothesis-count: 101, beta-curve: true } }
  spam: { parameters: { prevalence: 0.1, sensitivity: 0.8, false-positive-rate: 0.05 } }
  perfectSensitivity: { figure: betterTest, parameters: { sensitivity: 1 } }
  fewerAlarms: { figure: betterTest, parameters: { false-positive-rate: 0.03 } }
  balanced: { figure: evenOdds, parameters: { prevalence: 0.091 } }

values:
  countPositives: (scene, index) => Math.round(1000 * scene.model.prior[index] * scene.likelihood[index])
  sickCount: 1000 * positive.model.prior[0]
  healthyCount: 1000 * positive.model.prior[1]
  truePositives: countPositives(positive, 0)
  falsePositives: countPositives(positive, 1)
  positives: truePositives + falsePositives
  afterOne: positive.posterior.p[0]
  afterCommon: common.posterior.p[0]
  afterRare: rare.posterior.p[0]
  sickArea: positive.model.prior[0] * positive.likelihood[0]
  healthyArea: positive.model.prior[1] * positive.likelihood[1]
  evidence: positive.evidence
  healthyPrior: positive.model.prior[1]
  afterTwo: retest.posterior.p[0]
  afterThree: threePositives.posterior.p[0]
  redInA: urns.model.successProbabilities[0]
  redInB: urns.model.successProbabilities[1]
  afterDraw: oneDraw.posterior.p[0]
  redCount: allDraws.data[0].reduce((sum, x) => sum + x, 0)
  afterDraws: allDraws.posterior.p[0]
  flipCount: coins.n
  headCount: coins.data[0].reduce((sum, x) => sum + x, 0)
  bestBias: manyCoins.model.successProbabilities[manyCoins.posterior.p.indexOf(Math.max(...manyCoins.posterior.p))]
  spamCount: 1000 * spam.model.prior[0]
  mailCount: 1000 * spam.model.prior[1]
  flaggedSpam: countPositives(spam, 0)
  flaggedMail: countPositives(spam, 1)
  afterFlag: spam.posterior.p[0]
  afterSensitive: perfectSensitivity.posterior.p[0]
  afterFewerAlarms: fewerAlarms.posterior.p[0]
  fewerFalsePositives: countPositives(fewerAlarms, 1)
  balancedPrevalence: balanced.model.prior[0]
  likelihoodRatio: positive.likelihood[0] / positive.likelihood[1]

checks:
  - Math.abs(useless.posterior.p[0] - useless.model.prior[0]) < 1e-12
  - oneDraw.data[0][0] === 0 && twoDraws.data[0][1] === 1 # White, and then red.
  - Math.abs(twoDraws.posterior.p[0] - 0.5) < 1e-12
  - coins.posterior.p[1] === 1 # Only the fair coin is left.
  - countPositives(perfectSensitivity, 0) === truePositives + 1
  - Math.abs(balanced.posterior.p[0] - 0.5) < 0.001

givens:
  1000: the size of the population in the figures
  1,000: the same
  3: the third step of the rule

guess: { figure: screening, reveal: positive, answer: 100 * afterOne, unit: "%", range: [0, 100, 1] }

exercises:
  spamFilter: { answer: 100 * afterFlag, unit: "%", tolerance: 1 }
  improveTest:
    figure: betterTest
    reveal: fewerAlarms
    answer: "Math.abs(afterSensitive - afterFewerAlarms) < 0.02 ? 3 : afterSensitive > afterFewerAlarms ? 1 : 2"
  breakEven:
    figure: evenOdds
    goal: Math.abs(figure.posterior.p[0] - 0.5) < 0.02
    solution: balanced

graph: |
  h 0,0 unknown  $\posterior{H}$
  x 1,0 observed $\data{x_n}$ <- h
  plate $N$ x
