week: 2
order: 1
book: 3.2.2
cover: { panels: posterior, step: 14, parameters: { hold: true, likelihood: false } }

figures:
  mystery:
    parameters:
      &loadedDie {
        k: 6,
        true-proportions: [0.14, 0.14, 0.14, 0.14, 0.14, 0.3],
        seed: 5,
        n: 600,
        hold: true,
        likelihood: false,
      }
    exercise: hide-truth
    step: 0
    panels: data
    controls: observe
    hide: captions,notes
    labels: &face { en: face, ja: 出た目 }
    extraHeight: -50
  sixFaces:
    parameters: *loadedDie
    step: 12
    panels: posterior
    controls: timeline
    hide: notes
    labels: *face
  triangle:
    parameters: { true-proportions: [0.3, 0.5, 0.2], seed: 1, n: 100, hold: true, likelihood: false }
    step: 0
    panels: posterior
    controls: observe
    hide: notes,captions,history
  trust:
    data: [0, 0, 0, 0, 0, 0, 1, 1, 2, 0]
    categories: 1,2,3
    parameters: { prior-level: 1, hold: true, likelihood: false }
    panels: posterior
    controls: prior-level
    hide: notes,history
  unseen:
    preset: never-seen
    panels: data,predictive
    controls: timeline
    hide: notes,truth,captions
    labels: *face
  sorted:
    preset: penguins
    parameters: { hold: true, likelihood: false }
    step: 100
    panels: posterior
    hide: notes,history,captions
  sceptic:
    data: [0, 0, 0, 0, 0, 0, 0, 0, 1, 2]
    categories: 1,2,3
    parameters: { prior-level: 1, hold: true }
    panels: predictive
    controls: prior-level
    hide: notes,history

scenes:
  after12: { figure: sixFaces }
  after600: { figure: sixFaces, step: 600 }
  oneRoll: { figure: triangle, step: 1 }
  hundredRolls: { figure: triangle, step: 100 }
  trusting: { figure: trust, parameters: { prior-level: 30 } }
  votes: { data: [0, 0, 0, 0, 0, 1, 1], categories: "red,blue,green" }
  allPenguins: { figure: sorted, step: end }
  solvedSceptic: { figure: sceptic, parameters: { prior-level: 6 } }

values:
  sixChance: mystery.parameters["true-proportions"][5]
  otherChance: mystery.parameters["true-proportions"][0]
  getSix: "({ intervals }) => intervals[5]"
  low12: getSix(after12).low
  high12: getSix(after12).high
  low600: getSix(after600).low
  high600: getSix(after600).high
  trustCount: trust.posterior.alpha[0] - 1
  trustMean: trust.predictive.p[0]
  trustingMean: trusting.predictive.p[0]
  unseenFaces: unseen.posterior.alpha.length
  unseenRolls: unseen.n
  unseenChance: Math.min(...unseen.predictive.p)
  voteCount: votes.n
  greenChance: votes.predictive.p[2]
  earlyAdelie: sorted.predictive.p[0]
  finalAdelie: allPenguins.predictive.p[0]
  scepticCount: sceptic.posterior.alpha[0] - 1
  scepticMean: solvedSceptic.predictive.p[0]

checks:
  - after12.posterior.alpha[0] === after12.posterior.alpha[5] # As many ones as sixes.
  - low12 < 1 / 6 && high12 > sixChance && low600 > 1 / 6
  - oneRoll.posterior.alpha[2] === 2 # The first roll is a 3.
  - Math.min(...unseen.posterior.alpha) === 1 # A face has not come up.
  - votes.posterior.alpha.join() === "6,3,1"
  - earlyAdelie > 0.95 && finalAdelie < 0.5

givens:
  3: the faces of the simpler die
  10: the length of two figures' data

guess: { figure: mystery, answer: 100 * sixChance, unit: "%", range: [0, 100, 1] }

exercises:
  green: { answer: 100 * greenChance, unit: "%", tolerance: 0.5 }
  order:
    figure: sorted
    reveal: allPenguins
    answer: "finalAdelie > 0.9 ? 1 : finalAdelie > 0.6 ? 2 : 3"
  findPrior:
    figure: sceptic
    goal: Math.abs(figure.predictive.p[0] - scepticMean) < 0.012
    solution: solvedSceptic

graph: |
  alpha 0,0 fixed    $\prior{\boldsymbol\alpha}$
  pi    1,0 unknown  $\posterior{\boldsymbol\pi}$ <- alpha
  s     2,0 observed $\data{\mathbf s_n}$ <- pi
  plate $N$ s
