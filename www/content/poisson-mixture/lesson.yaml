week: 10
order: 1
book: "4.3"
cover: { panels: data, parameters: { by-count: false } }

figures:
  mystery:
    parameters: { algorithm: variational, k: 3, iterations: 100, by-count: false }
    exercise: hide-truth
    step: 0
    panels: data
    controls: timeline
    labels: &customers { en: customers in a day, ja: 1 日の客数 }
    hide: captions,notes
  oneRate:
    parameters: { algorithm: variational, k: 1, iterations: 100, by-count: false }
    panels: data
    controls: k
    hide: captions,notes,truth
    labels: *customers
  sorting:
    parameters: { algorithm: variational, slow: true, iterations: 100, by-count: false }
    step: 0
    panels: data
    controls: timeline
    hide: captions,notes,truth
    labels: *customers
  sampling:
    parameters: { algorithm: gibbs, by-count: false }
    panels: trace
    controls: timeline
    hide: notes
  insects:
    preset: insects
    parameters: { by-count: false }
    panels: data
    controls: k
    hide: captions,notes
  spare:
    preset: too-many
    parameters: { by-count: false }
    step: 0
    panels: data
    hide: captions,notes,truth
    labels: *customers
  merging:
    parameters: { algorithm: variational, k: 1, iterations: 100, by-count: false }
    panels: data
    controls: k
    hide: captions,notes,truth
    labels: *customers

scenes:
  threeRates: { figure: oneRate, parameters: { k: 3 } }
  sorted:
    figure: sorting
    step: end
    annotations:
      - { panel: data, x: 32, y: 0.02, en: These days could be either, ja: どちらともいえない日 }
  spareEnd: { figure: spare, step: end }
  merged: { figure: merging, parameters: { k: 2 } }

values:
  listRates: (scene) => scene.components.map(({ shape, rate }) => shape / rate).sort((a, b) => a - b)
  dayCount: mystery.data[0].length
  kindCount: mystery.parameters["true-k"]
  trueBusyRate: Math.max(...mystery.parameters["true-rates"])
  singleRate: listRates(oneRate)[0]
  quietRate: listRates(sorted)[0]
  middleRate: listRates(sorted)[1]
  busyRate: listRates(sorted)[2]
  digitCount: Math.floor(dayCount * Math.log10(3)) + 1
  fewInsects: listRates(insects)[0]
  manyInsects: listRates(insects)[1]
  spareCount: spare.components.length
  survivorCount: spareEnd.weights.alpha.filter((alpha) => alpha > 1).length
  mergedRate: listRates(merged)[1]
  busyShare: (0.2 * 0.06) / (0.2 * 0.06 + 0.8 * 0.01)

checks:
  - kindCount === 3 && survivorCount === 3
  - insects.components.length === 2
  - Math.abs(quietRate - 10) < 2 && Math.abs(middleRate - 25) < 4 && Math.abs(busyRate - 40) < 2
  - middleRate < mergedRate && mergedRate < busyRate

givens:
  0.2: the exercise's share of busy days
  0.8: its share of quiet days
  0.06: its probability of the count on a busy day
  0.01: its probability of the count on a quiet day

guess: { figure: mystery, answer: trueBusyRate, range: [10, 55, 1] }

exercises:
  whichDay: { answer: 100 * busyShare, unit: "%", tolerance: 1 }
  spareClusters:
    { figure: spare, reveal: spareEnd, answer: "survivorCount === spareCount ? 1 : survivorCount > 1 ? 2 : 3" }
  mergeDays:
    figure: merging
    goal: figure.components.length === 2
    solution: merged

graph: |
  alpha 0,0   fixed    $\prior{\alpha}$
  pi    0.9,0 unknown  $\posterior{\boldsymbol\pi}$ <- alpha
  s     2.2,0 unknown  $\mathbf s_n$ <- pi
  ab    0,1.1 fixed    $\prior{a, b}$
  l     1,1.1 unknown  $\posterior{\lambda_k}$ <- ab
  x     2.2,1.1 observed $\data{x_n}$ <- s l
  plate $N$ s x
  plate $K$ l
