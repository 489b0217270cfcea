week: 5
order: 3
book: 3.4.3
cover: { panels: predictive, preset: old-faithful, step: 40 }

figures:
  firstBirds:
    dataset: penguins
    parameters: &penguinPrior
      prior-mean: [45, 17, 200, 4000]
      prior-beta: 0.5
      prior-dof: 6
      prior-scale.inverse: [[100, 0, 0, 0], [0, 16, 0, 0], [0, 0, 200, 0], [0, 0, 0, 800000]]
      x-column: 2
      y-column: 3
      hold: true
    step: 3
    panels: data
    controls: observe
    hide: captions,notes
  candidates:
    dataset: penguins
    parameters: *penguinPrior
    step: 0
    panels: ellipses
    controls: observe
    hide: captions,notes
    extraHeight: 40
  averageBird:
    dataset: penguins
    parameters: *penguinPrior
    step: 10
    panels: posterior,predictive
    controls: timeline
    hide: captions,notes,history
  oddBird:
    # The first ten rows of the penguins dataset, and then its first Gentoo of 5,700 g.
    data:
      - &flippers [181, 186, 195, 193, 190, 181, 195, 193, 190, 186, 230]
      - &masses [3750, 3800, 3250, 3450, 3650, 3625, 4675, 3475, 4250, 3300, 5700]
    parameters: &planarPrior
      prior-mean: [200, 4000]
      prior-beta: 0.5
      prior-dof: 4
      prior-scale.inverse: [[200, 0], [0, 800000]]
      hold: true
    step: 10
    panels: data,posterior
    hide: captions,notes,history
    extraHeight: 50
    labels: &measurements { en: "flipper length (mm),body mass (g)", ja: "翼の長さ（mm）,体重（g）" }
  wrongGuess:
    data: [*flippers, *masses]
    parameters:
      prior-mean: [220, 5200]
      prior-beta: 0.01
      prior-dof: 4
      prior-scale.inverse: [[200, 0], [0, 800000]]
    step: 10
    panels: ellipses
    controls: prior-beta
    hide: captions,notes
    labels: *measurements
    extraHeight: 40
  newSpecies:
    dataset: penguins
    parameters: *penguinPrior
    step: 151
    panels: predictive
    controls: timeline
    hide: captions,notes
  geyser:
    preset: old-faithful
    exercise: lock-data
    panels: data
    hide: captions,notes
  addDoubt:
    data: [*flippers, *masses]
    parameters: *planarPrior
    step: 10
    panels: data,posterior
    hide: notes,history
    labels: *measurements

scenes:
  colony:
    figure: firstBirds
    step: 151
    annotations:
      - { panel: data, x: colonyFlipper, y: colonyMass, ink: data, en: The average bird, ja: 平均的な 1 羽 }
  after3:
    figure: candidates
    step: 3
    annotations:
      - { panel: ellipses, en: "Centres and shapes both disagree", ja: 中心も形もばらばら }
  after30: { figure: candidates, step: 30 }
  after151: { figure: candidates, step: 151 }
  average10: { figure: averageBird, step: 10 }
  average151:
    figure: averageBird
    step: 151
    annotations:
      - { panel: posterior, en: The average is pinned down, ja: 平均はここまで絞れた }
  giant:
    figure: oddBird
    step: 11
    annotations:
      - {
          panel: posterior,
          x: "giant.posterior.mean[0]",
          y: "giant.posterior.mean[1]",
          en: "More data, more doubt",
          ja: データが増えたのに広がった,
        }
  firmGuess:
    figure: wrongGuess
    parameters: { prior-beta: 10 }
    annotations:
      - { panel: ellipses, x: firmFlipper, y: firmMass, en: Stretched to cover both, ja: 両方を覆うように伸びる }
  twoSpecies:
    figure: newSpecies
    step: 274
    annotations:
      - {
          panel: predictive,
          x: mixedFlipper,
          y: mixedMass,
          ink: predictive,
          en: The peak is in the gap,
          ja: 頂上は 2 つの群れの間,
        }
  eightBirds:
    data: [[186, 190, 188, 192, 184, 191, 189, 187], [3300, 3700, 3400, 3600, 3250, 3750, 3550, 3450]]
    parameters: { prior-mean: [200, 5000], prior-beta: 2 }
  geyserFit:
    figure: geyser
    panels: predictive
    annotations:
      - {
          panel: predictive,
          x: geyserDuration,
          y: "geyser.predictive.mean[1]",
          ink: predictive,
          en: Few eruptions are average,
          ja: 平均的な噴出は少ない,
        }
  heavyBird:
    figure: addDoubt
    data:
      - [181, 186, 195, 193, 190, 181, 195, 193, 190, 186, 190]
      - [3750, 3800, 3250, 3450, 3650, 3625, 4675, 3475, 4250, 3300, 5700]
    step: 11

values:
  computeAverage: "(values) => values.reduce((a, b) => a + b) / values.length"
  # Half the width of the 95% interval of a quantity in one column.
  computeMargin: >-
    (scene, name, column) =>
    scene.intervals.filter(({ quantity, index }) => quantity === name && index === column).map(({ low, high }) => (high - low) / 2)[0]
  colonyFlipper: computeAverage(colony.data[2])
  colonyMass: computeAverage(colony.data[3])
  lightest: Math.min(...colony.data[3])
  heaviest: Math.max(...colony.data[3])
  meanMargin10: computeMargin(average10, "mean", 3)
  meanMargin151: computeMargin(average151, "mean", 3)
  nextMargin10: computeMargin(average10, "next", 3)
  nextMargin151: computeMargin(average151, "next", 3)
  marginBefore: computeMargin(oddBird, "mean", 1)
  marginAfter: computeMargin(giant, "mean", 1)
  flipperMarginBefore: computeMargin(oddBird, "mean", 0)
  tenBirdMass: computeAverage(wrongGuess.data[1])
  firmFlipper: firmGuess.posterior.mean[0]
  firmMass: firmGuess.posterior.mean[1]
  mixedFlipper: twoSpecies.predictive.mean[2]
  mixedMass: twoSpecies.predictive.mean[3]
  gentooCount: twoSpecies.n - colony.n
  eightAverage: computeAverage(eightBirds.data[1])
  eightMass: eightBirds.posterior.mean[1]
  geyserCount: geyser.n
  geyserDuration: geyser.predictive.mean[0]
  countEruptions: "(center) => geyser.data[0].filter((duration) => Math.abs(duration - center) <= 0.25).length"
  averageEruptions: countEruptions(geyserDuration)
  shortEruptions: countEruptions(2)
  longEruptions: countEruptions(4.5)
  heavyMargin: computeMargin(heavyBird, "mean", 1)

checks:
  - oddBird.data.every((column, index) => column.every((value, row) => value === average10.data[index + 2][row]))
  - twoSpecies.data[2][152] === 230 && twoSpecies.data[3][152] === 5700
  - marginAfter > 1.2 * marginBefore
  - meanMargin151 < meanMargin10 / 3 && nextMargin151 > 0.8 * nextMargin10
  - Math.abs(wrongGuess.posterior.mean[1] - tenBirdMass) < 5 && Math.abs(firmMass - (5200 + tenBirdMass) / 2) < 0.001
  - computeMargin(firmGuess, "next", 1) > 1.5 * computeMargin(wrongGuess, "next", 1)
  # Fewer birds have a flipper near the mixed average than near either species' own.
  - >-
    (([gap, ...peaks]) => peaks.every((peak) => peak > 2 * gap))([mixedFlipper, colonyFlipper, computeAverage(twoSpecies.data[2].slice(151))]
    .map((center) => twoSpecies.data[2].filter((length) => Math.abs(length - center) < 3).length))
  - 2 * averageEruptions < Math.min(shortEruptions, longEruptions)

givens:
  4.5: the duration in minutes of a typical long eruption
  15: seconds in the 0.25 minutes of countEruptions
  8: the number of rows of eightBirds

guess: { figure: firstBirds, reveal: colony, answer: colonyMass, unit: g, range: [3000, 6000, 50] }

exercises:
  pooledMass: { answer: eightMass, unit: g, tolerance: 10 }
  eruption:
    figure: geyser
    reveal: geyserFit
    answer: "geyserDuration < 2.5 ? 1 : geyserDuration > 4 ? 2 : 3"
  oneDirection:
    figure: addDoubt
    goal: >-
      figure.n === 11 && (([flipper, mass]) => mass > 1.1 * marginBefore && flipper < flipperMarginBefore)(figure.intervals.map(({ low, high }) => (high - low) / 2))
    solution: heavyBird

graph: |
  mb  0,0   fixed    $\prior{\mathbf m, \beta}$
  nW  0,1.2 fixed    $\prior{\nu, \mathbf W}$
  mu  1,0   unknown  $\posterior{\boldsymbol\mu}$ <- mb L
  L   1,1.2 unknown  $\posterior{\boldsymbol\Lambda}$ <- nW
  x   2.2,0.6 observed $\data{\mathbf x_n}$ <- mu L
  plate $N$ x
