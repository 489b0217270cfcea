week: 10
order: 2
book: "4.4"
cover: { panels: data, parameters: { by-count: false } }

figures:
  mystery:
    parameters: { by-count: false }
    exercise: hide-truth
    step: 0
    panels: data
    controls: timeline
    hide: captions,notes
  halves:
    parameters: { slow: true, iterations: 60, by-count: false }
    step: 0
    panels: data
    controls: timeline
    hide: notes,truth
  geyser:
    preset: old-faithful
    parameters: { k: 1, by-count: false }
    panels: predictive
    controls: k
    hide: captions,notes
  counting: { preset: old-faithful, panels: by-count, controls: k, hide: notes }
  stuck:
    preset: local-optimum
    parameters: { by-count: false }
    panels: data
    controls: start
    hide: captions,notes,truth
  spare:
    preset: too-many
    parameters: { by-count: false }
    step: 0
    panels: data
    hide: captions,notes,truth
  retry:
    preset: local-optimum
    parameters: { by-count: false }
    panels: data
    controls: run-seed,start
    hide: captions,notes,truth

scenes:
  solved: { figure: mystery, step: 100 }
  twoHabits:
    figure: geyser
    parameters: { k: 2 }
    annotations:
      - { panel: predictive, x: 3.1, y: 67, en: The gap is now unlikely, ja: すき間の確率が下がった }
  swallowed:
    figure: stuck
    annotations:
      - { panel: data, x: -46, y: 6, en: Its centre is in the gap, ja: 中心がすき間にある }
  unstuck: { figure: stuck, parameters: { start: spread } }
  spareEnd: { figure: spare, step: end }
  retried: { figure: retry, parameters: { start: spread } }
  penguins: { preset: penguins }

values:
  pointCount: mystery.data[0].length
  largestShare: Math.max(...solved.weights.alpha) / solved.weights.alpha.reduce((a, b) => a + b)
  shortWait: Math.min(...twoHabits.components.map(({ mean }) => mean[1]))
  longWait: Math.max(...twoHabits.components.map(({ mean }) => mean[1]))
  bestCount: counting.parameters.k
  elboGain: unstuck.elbo - stuck.elbo
  goodElbo: unstuck.elbo - 5
  spareCount: spare.components.length
  survivorCount: spareEnd.weights.alpha.filter((alpha) => alpha > 1).length
  largerShare: (0.75 * 2) / (0.75 * 2 + 0.25)

checks:
  - bestCount === 2 && twoHabits.elbo > geyser.elbo
  - elboGain > 10
  - survivorCount === 3

givens:
  3: the number of true groups, which survivorCount is checked against
  0.75: the exercise's larger weight
  0.25: its smaller weight

guess: { figure: mystery, answer: 100 * largestShare, unit: "%", range: [30, 100, 1] }

exercises:
  borderPoint: { answer: 100 * largerShare, unit: "%", tolerance: 1 }
  spareClusters:
    { figure: spare, reveal: spareEnd, answer: "survivorCount === spareCount ? 1 : survivorCount > 1 ? 2 : 3" }
  escape: { figure: retry, goal: figure.elbo > goodElbo, solution: retried }

graph: |
  alpha 0,0   fixed    $\prior{\alpha}$
  pi    1,0   unknown  $\posterior{\boldsymbol\pi}$ <- alpha
  s     2.3,0 unknown  $\mathbf s_n$ <- pi
  mb    0,1.1 fixed    $\prior{\mathbf m, \beta}$
  nW    0,2.1 fixed    $\prior{\nu, \mathbf W}$
  mu    1,1.1 unknown  $\posterior{\boldsymbol\mu_k}$ <- mb L
  L     1,2.1 unknown  $\posterior{\boldsymbol\Lambda_k}$ <- nW
  x     2.3,1.1 observed $\data{\mathbf x_n}$ <- s mu L
  plate $N$ s x
  plate $K$ mu L
