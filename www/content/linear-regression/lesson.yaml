week: 6
order: 1
book: "3.5"
cover: { panels: predictive, preset: sine }

figures:
  slowCars:
    dataset: stopping-distance
    parameters: &line
      size: 2
      centre: 15
      scale: 10
      prior-mean: [40, 0]
      prior-sd: 40
      noise-sd: 15
      x-weight: 0
      y-weight: 1
      predict-at: 24
      likelihood: false
    exercise: lock-data
    step: 15
    panels: data
    hide: captions,notes
    annotations:
      - { panel: data, x: 24, y: slowForecast, en: Do you trust this?, ja: この予測を信じる？ }
  placeCars:
    dataset: stopping-distance
    parameters:
      &fixedAxes { size: 2, centre: 15, scale: 10, prior-mean: [40, 0], prior-sd: 40, noise-sd: 15, hold: true }
    calls: [[clearData]]
    labels: &measurements { en: "speed (mph),distance (ft)", ja: "速度（mph）,停止距離（ft）" }
    panels: data
    controls: clear
    hide: captions,notes
  lineSpace:
    dataset: stopping-distance
    parameters: *line
    step: 1
    panels: data,posterior
    controls: timeline
    hide: captions,notes,history
  bands:
    dataset: stopping-distance
    parameters: *line
    step: 15
    panels: predictive
    controls: observe
    hide: notes
  wiggles:
    preset: sine
    parameters: { size: 2, hold: true }
    panels: data
    controls: size
    hide: captions,notes
  evidence:
    preset: sine
    parameters: { size: 2, hold: true }
    panels: predictive,sizes
    controls: size
    hide: captions,notes
  straightTruth:
    parameters:
      {
        size: 15,
        true-size: 2,
        true-weights: [1, 2],
        range: [-1, 1],
        noise-sd: 0.5,
        prior-sd: 3,
        n: 40,
        seed: 5,
        hold: true,
      }
    exercise: lock-data
    panels: data
    hide: captions,notes
  bestTest:
    dataset: stopping-distance
    parameters: *fixedAxes
    labels: *measurements
    calls:
      [
        [clearData],
        [press, data, 7, 10, 0],
        [release],
        [press, data, 8, 22, 0],
        [release],
        [press, data, 9, 16, 0],
        [release],
      ]
    panels: data
    hide: captions,notes

scenes:
  allCars:
    figure: slowCars
    step: 50
    annotations:
      - { panel: data, x: 24, y: fastDistance, ink: data, en: Their average at 24 mph, ja: 24 mph の車の平均 }
  oneCar:
    figure: placeCars
    calls: [[clearData], [press, data, 10, 25, 0], [release]]
    annotations:
      - { panel: data, x: 10, y: 25, en: The lines pivot here, ja: ここを軸に回る }
  nearCars:
    figure: placeCars
    calls: [[clearData], [press, data, 10, 25, 0], [release], [press, data, 11, 29, 0], [release]]
  farCars:
    figure: placeCars
    calls: [[clearData], [press, data, 10, 25, 0], [release], [press, data, 24, 80, 0], [release]]
  lines1: { figure: lineSpace, step: 1 }
  lines50:
    figure: lineSpace
    step: 50
    annotations:
      - {
          panel: posterior,
          x: "lines50.coefficients[0].mean",
          y: slope,
          en: The bold line is this point,
          ja: 太い直線はこの 1 点,
        }
  bands15:
    figure: bands
    annotations:
      - {
          panel: predictive,
          x: 24,
          y: slowForecast,
          ink: predictive,
          en: "No cars here, so a wide band",
          ja: データがないので帯が広い,
        }
  bands50: { figure: bands, step: 50 }
  stiff: { figure: wiggles, parameters: { size: 2 } }
  cubic: { figure: wiggles, parameters: { size: 4 } }
  supple:
    figure: wiggles
    parameters: { size: 10 }
    annotations:
      - { panel: data, en: "Close at the points, wild beyond them", ja: 点には近いが、その外では暴れる }
  bestSize: { figure: evidence, parameters: { size: 4 } }
  carLine: { dataset: stopping-distance, parameters: *line }
  carParabola:
    dataset: stopping-distance
    parameters: { size: 3, centre: 15, scale: 10, prior-mean: [40, 0, 0], prior-sd: 40, noise-sd: 15 }
  straightEvidence: { figure: straightTruth, panels: sizes }
  fastTest:
    figure: bestTest
    calls:
      [
        [clearData],
        [press, data, 7, 10, 0],
        [release],
        [press, data, 8, 22, 0],
        [release],
        [press, data, 9, 16, 0],
        [release],
        [press, data, 25, 85, 0],
        [release],
      ]

values:
  findInterval: "(scene, name, power) => scene.intervals.find(({ quantity, index }) => quantity === name && index === power)"
  computeSd: "({ distribution }) => distribution.precision ** -0.5"
  computeMargin: "({ low, high }) => (high - low) / 2"
  # The log evidence of the first M weights of a scene's model, for M from 1 to 15.
  listEvidences: >-
    ({ model, data }) => Array.from({ length: 15 }, (_, index) => {
    const mean = Array(index + 1).fill(0);
    const precision = mean.map((_, row) => mean.map((_, column) => (row === column ? model.prior.precision[0][0] : 0)));
    return update({ ...model, prior: { family: "mv-gaussian", mean, precision } }, data).logEvidence; })
  findBestSize: "(scene) => ((evidences) => evidences.indexOf(Math.max(...evidences)) + 1)(listEvidences(scene))"
  slowSpeed: Math.max(...slowCars.data[0])
  fastDistances: allCars.data[1].filter((_, row) => allCars.data[0][row] === 24)
  fastDistance: fastDistances.reduce((a, b) => a + b) / fastDistances.length
  slowForecast: findInterval(slowCars, "next").mean
  nearMargin: computeMargin(findInterval(nearCars, "coefficient", 1))
  farMargin: computeMargin(findInterval(farCars, "coefficient", 1))
  slope: findInterval(lines50, "coefficient", 1).mean
  slopeLow: findInterval(lines50, "coefficient", 1).low
  slopeHigh: findInterval(lines50, "coefficient", 1).high
  doubt15: computeSd(findInterval(bands, "curve"))
  spread15: computeSd(findInterval(bands, "next"))
  doubt50: computeSd(findInterval(bands50, "curve"))
  spread50: computeSd(findInterval(bands50, "next"))
  carFactor: Math.exp(carLine.logEvidence - carParabola.logEvidence)
  doubt6: computeSd(findInterval(bands.at(6), "curve"))
  spread6: computeSd(findInterval(bands.at(6), "next"))
  straightBest: findBestSize(straightTruth)
  straightFactor: Math.exp(listEvidences(straightTruth)[1] - straightTruth.logEvidence)
  startMargin: computeMargin(findInterval(bestTest, "coefficient", 1))
  fastMargin: computeMargin(findInterval(fastTest, "coefficient", 1))

checks:
  - fastDistances.length === 4 && slowForecast < fastDistance - 25
  - farMargin < nearMargin / 2
  - Math.abs(Math.hypot(15, doubt15) - spread15) < 0.000001 && Math.abs(Math.hypot(15, doubt6) - spread6) < 0.000001
  - findBestSize(evidence) === 4 && supple.logEvidence < bestSize.logEvidence - 10
  - carFactor > 1 / 3 && carFactor < 3
  - fastMargin < startMargin / 2

givens:
  39: 24 mph in km/h
  30: a foot in centimeters
  1920: the decade of the stopping-distance records

guess: { figure: slowCars, reveal: allCars, answer: fastDistance, unit: ft, range: [0, 130, 1] }

exercises:
  spread: { answer: spread6, unit: ft, tolerance: 1 }
  occam:
    figure: straightTruth
    reveal: straightEvidence
    answer: "straightBest === 1 ? 1 : straightBest === 2 ? 2 : 3"
  design:
    figure: bestTest
    goal: figure.n === 4 && figure.intervals[1].high - figure.intervals[1].low < startMargin
    solution: fastTest

graph: |
  mL  0,0.9   fixed    $\prior{\mathbf m, \boldsymbol\Lambda}$
  w   1,0.9   unknown  $\posterior{\mathbf w}$ <- mL
  x   2.05,0  observed $\data{\mathbf x_n}$
  y   2.05,0.9 observed $\data{y_n}$ <- w x l
  l   3,0.9   fixed    $\lambda$
  plate $N$ x y
