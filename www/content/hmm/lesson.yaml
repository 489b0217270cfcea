week: 11
order: 1
book: "5.3"
cover: { panels: posterior, parameters: { by-count: false, n: 140, horizon: 12 } }

figures:
  mines:
    preset: coal-mining
    parameters: { k: 1, horizon: 0, by-count: false }
    panels: posterior
    hide: captions,notes
  ordering:
    parameters: { algorithm: mixture, horizon: 0, by-count: false }
    panels: posterior
    controls: algorithm
    labels: &calls { en: calls in an hour, ja: 1 時間の着信数 }
    hide: notes
  learning:
    parameters: { horizon: 0, by-count: false }
    step: 0
    panels: posterior
    controls: timeline
    labels: *calls
    hide: notes
  forecasting:
    parameters: { horizon: 60, by-count: false }
    panels: posterior,transitions
    controls: horizon
    labels: *calls
    hide: notes,truth
  methods:
    preset: book
    panels: posterior
    controls: timeline
    hide: notes
  returns:
    preset: volatility
    parameters: { k: 1, horizon: 0, by-count: false }
    panels: posterior
    hide: captions,notes,truth
  counting:
    parameters: { k: 2, true-k: 4, n: 300, seed: 3, start: guided, horizon: 0, by-count: true }
    panels: posterior,by-count
    controls: k
    hide: captions,notes,truth

scenes:
  twoEras: { figure: mines, parameters: { k: 2 } }
  ordered: { figure: ordering, parameters: { algorithm: structured } }
  separating: { figure: learning, step: 2 }
  learned: { figure: learning, step: end }
  twoSpells: { figure: returns, parameters: { k: 2 } }
  returnsWithTruth: { preset: volatility, parameters: { by-count: false } }
  counted: { figure: counting, parameters: { k: 4 } }

values:
  listRates: (scene) => scene.components.map(({ shape, rate }) => shape / rate)
  countSwitches: (labels) => labels.filter((label, index) => index > 0 && label !== labels[index - 1]).length
  computeAccuracy: (labels, truth) => labels.filter((label, index) => label === truth[index]).length / labels.length
  changeYear: 1851 + twoEras.labels.indexOf(0)
  averageRate: listRates(mines)[0]
  lateRate: listRates(twoEras)[0]
  earlyRate: listRates(twoEras)[1]
  mixtureSwitches: ordering.switchCount
  chainSwitches: ordered.switchCount
  trueSwitches: countSwitches(learned.trueLabels)
  learnedAccuracy: computeAccuracy(learned.labels, learned.trueLabels)
  quietStay: learned.transitions[0].alpha[0] / learned.transitions[0].alpha.reduce((sum, alpha) => sum + alpha)
  quietDuration: 1 / (1 - quietStay)
  nextLow: forecasting.next.interval[0]
  nextHigh: forecasting.next.interval[1]
  lowRate: methods.parameters["true-rates"][0]
  highRate: methods.parameters["true-rates"][1]
  bookSwitches: countSwitches(methods.trueLabels)
  structuredSwitches: methods.runs[0].switchCount
  meanFieldSwitches: methods.runs[1].switchCount
  structuredCertainty: methods.runs[0].certainty
  meanFieldCertainty: methods.runs[1].certainty
  structuredAccuracy: computeAccuracy(methods.runs[0].labels, methods.trueLabels)
  meanFieldAccuracy: computeAccuracy(methods.runs[1].labels, methods.trueLabels)
  spellAccuracy: computeAccuracy(twoSpells.labels, returnsWithTruth.trueLabels)
  spellLength: 1 / (1 - 0.8)
  bestCount: counted.components.length

checks:
  - twoEras.switchCount === 1 && earlyRate > averageRate && averageRate > lateRate
  - mixtureSwitches > 3 * trueSwitches && Math.abs(chainSwitches - trueSwitches) <= 3
  - learned.components.length === 3 && learnedAccuracy > 0.95
  - meanFieldSwitches > 3 * structuredSwitches && methods.runs[0].elbo > methods.runs[1].elbo
  - meanFieldCertainty > structuredCertainty && meanFieldAccuracy < structuredAccuracy
  - Math.abs(structuredCertainty - structuredAccuracy) < 0.03
  - counted.elbo > counting.elbo

givens:
  1851: the first year of the data
  1962: their last year
  0.8: the exercise's probability of staying
  0.2: its probability of leaving

guess: { figure: mines, reveal: twoEras, answer: changeYear, range: [1851, 1962, 1] }

exercises:
  rainySpell: { answer: spellLength, tolerance: 0.1 }
  sameMean: { figure: returns, reveal: twoSpells, answer: "spellAccuracy > 0.9 ? 3 : spellAccuracy > 0.6 ? 2 : 1" }
  countStates:
    figure: counting
    goal: figure.components.length === bestCount
    solution: counted

graph: |
  A   1.5,0 unknown  $\posterior{\mathbf A}$
  s1  0.3,1 unknown  $s_1$
  s2  1.5,1 unknown  $s_2$ <- s1 A
  s3  2.7,1 unknown  $s_3$ <- s2 A
  x1  0.3,2 observed $\data{x_1}$ <- s1 l
  x2  1.5,2 observed $\data{x_2}$ <- s2 l
  x3  2.7,2 observed $\data{x_3}$ <- s3 l
  l   1.5,3 unknown  $\posterior{\boldsymbol\lambda}$
