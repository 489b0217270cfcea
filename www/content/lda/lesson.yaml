week: 11
order: 2
book: "5.4"
cover: { panels: data, parameters: { by-count: false } }

figures:
  mystery:
    parameters: &fromRandom { start: random, run-seed: 3, by-count: false }
    step: 0
    panels: data
    controls: timeline
    hide: captions,notes
  sorting:
    parameters: *fromRandom
    step: 0
    panels: posterior
    controls: timeline
    hide: captions,notes
  sampler:
    preset: gibbs
    parameters: { by-count: false }
    step: 0
    panels: data
    controls: timeline
    hide: captions,notes
  bars:
    preset: bars
    step: 0
    panels: data,posterior
    controls: timeline
    hide: captions,notes
  counting: { parameters: { k: 2 }, panels: "posterior,by-count", controls: k, hide: "captions,notes" }
  speeches:
    preset: state-of-the-union
    panels: posterior,proportions
    controls: k
    hide: captions
  lonely:
    parameters: { n: 500, length: 1, by-count: false, start: random }
    step: 0
    panels: posterior
    hide: captions,notes
  tooFew:
    preset: bars
    parameters: { k: 6 }
    panels: posterior
    controls: k
    hide: captions,notes

scenes:
  solved: { figure: mystery, step: end }
  sorted: { figure: sorting, step: end }
  barsFound: { figure: bars, step: end }
  twoTopics: { parameters: { k: 2, by-count: false } }
  fourTopics: { figure: counting, parameters: { k: 4 } }
  sixTopics: { parameters: { k: 6, by-count: false } }
  lonelyEnd: { figure: lonely, step: end }
  enough: { figure: tooFew, parameters: { k: 10 } }

values:
  sum: (values) => values.reduce((a, b) => a + b)
  documentCount: mystery.documents.length
  documentLength: mystery.parameters.length
  topicCount: mystery.topics.length
  mainShare: Math.max(...solved.documents[0].alpha) / sum(solved.documents[0].alpha)
  # The mean, over the topics, of the largest probability that a topic gives to the eight words of one theme.
  computePurity: >-
    ({ topics }) => sum(topics.map(({ alpha }) => Math.max(...[0, 1, 2, 3].map((theme) =>
    sum(alpha.filter((_, word) => (word + 29 - 7 * theme) % 28 < 8)))) / sum(alpha))) / topics.length
  water: 13
  barCount: barsFound.topics.length
  bestCount: fourTopics.topics.length
  speechCount: speeches.documents.length
  findMainTopic: ({ alpha }) => alpha.indexOf(Math.max(...alpha))
  sportShare: ((6 + 0.5) * 0.02) / ((6 + 0.5) * 0.02 + (2 + 0.5) * 0.04)
  goodElbo: enough.elbo - 10

checks:
  - computePurity(solved) > 0.85
  - findMainTopic(solved.documents[0]) === 2
  - sorted.topWords.filter((words) => words.slice(0, 8).includes(water)).length === 2
  - fourTopics.elbo > twoTopics.elbo && fourTopics.elbo > sixTopics.elbo
  - findMainTopic(speeches.documents[0]) === 0 && findMainTopic(speeches.documents.at(-1)) === speeches.topics.length - 1
  - tooFew.elbo < goodElbo

givens:
  5: the side of an image
  6: the exercise's words about sport
  0.5: its α
  0.02: its probability of “water” in sport
  0.04: and in cooking

guess: { figure: mystery, answer: 100 * mainShare, unit: "%", range: [0, 100, 1] }

exercises:
  sharedWord: { answer: 100 * sportShare, unit: "%", tolerance: 1 }
  singleWords: { figure: lonely, reveal: lonelyEnd, answer: "computePurity(lonelyEnd) > 0.85 ? 1 : 2" }
  everyBar: { figure: tooFew, goal: figure.elbo > goodElbo, solution: enough }

graph: |
  alpha 0,0   fixed    $\prior{\alpha}$
  theta 1,0   unknown  $\posterior{\boldsymbol\theta_d}$ <- alpha
  z     2,0   unknown  $z_{dn}$ <- theta
  w     3,0   observed $\data{w_{dn}}$ <- z phi
  beta  1.8,1.5 fixed  $\prior{\beta}$
  phi   3,1.5 unknown  $\posterior{\boldsymbol\phi_k}$ <- beta
  plate $N$ z w
  plate $D$ theta z w
  plate $K$ phi
