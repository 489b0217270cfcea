week: 5
order: 1
book: 3.4.1
cover: { panels: predictive, step: 9, parameters: { overlay: true, guides: false, hold: true } }

figures:
  lostPhone:
    parameters: &phone
      true-mean: [20, 10]
      covariance: [[900, 0], [0, 400]]
      prior-sd: [60, 40]
      seed: 6
      n: 200
      hold: true
      guides: false
      likelihood: false
    exercise: hide-truth
    step: 3
    panels: data
    controls: observe
    hide: captions,notes
    labels: &map { en: "distance east (m),distance north (m)", ja: "東への距離（m）,北への距離（m）" }
  placePings:
    parameters: *phone
    calls: [[clearData]]
    panels: data,posterior
    controls: clear
    extraHeight: 50
    hide: captions,notes,history
    labels: *map
  manyPings:
    parameters: *phone
    step: 4
    panels: posterior
    controls: timeline
    hide: notes
    labels: *map
  footpath:
    parameters:
      true-mean: [20, 10]
      covariance: [[900, 0], [0, 400]]
      prior-sd: [60, 6]
      seed: 6
      n: 200
      hold: true
      guides: false
      likelihood: true
    calls: [[clearData], [press, data, 50, 30, 0], [release]]
    panels: posterior
    controls: prior-sd
    hide: notes,history
    labels: *map
  nextPing:
    parameters:
      true-mean: [20, 10]
      covariance: [[900, 0], [0, 400]]
      prior-sd: [60, 40]
      seed: 6
      n: 200
      hold: true
      guides: false
      overlay: true
    step: 4
    panels: predictive
    controls: observe
    hide: notes,history,truth
    labels: *map
    extraHeight: 30
  diagonalPath:
    parameters:
      true-mean: [0, 0]
      covariance: [[900, 0], [0, 400]]
      prior-covariance: [[1600, 1180], [1180, 900]]
      n: 200
      hold: true
      guides: false
      likelihood: true
    calls: [[clearData], [press, data, 0, 45, 0], [release]]
    step: 0
    panels: posterior
    hide: notes,history,captions
    labels: *map
    annotations:
      - { panel: posterior, x: 0, y: 45, ink: data, en: The ping will land here, ja: 信号はここに届く }
  steerPosterior:
    parameters: &widePrior
      true-mean: [0, 0]
      covariance: [[900, 0], [0, 400]]
      prior-sd: [1000, 1000]
      n: 200
      hold: true
      guides: false
      likelihood: false
    calls: [[clearData], [press, data, -35, 5, 0], [release], [press, data, -25, 25, 0], [release]]
    panels: data,posterior
    hide: notes,history
    labels: *map

scenes:
  onePing:
    figure: placePings
    calls: [[clearData], [press, data, 50, 30, 0], [release]]
    annotations:
      - {
          panel: posterior,
          x: "onePingCenter[0]",
          y: "onePingCenter[1]",
          en: Most of the way to the ping,
          ja: 信号のすぐ手前まで動く,
        }
  closePings:
    figure: placePings
    calls:
      [
        [clearData],
        [press, data, 25, 15, 0],
        [release],
        [press, data, 15, 15, 0],
        [release],
        [press, data, 25, 5, 0],
        [release],
        [press, data, 15, 5, 0],
        [release],
      ]
  scatteredPings:
    figure: placePings
    calls:
      [
        [clearData],
        [press, data, 75, 45, 0],
        [release],
        [press, data, -35, 45, 0],
        [release],
        [press, data, 75, -25, 0],
        [release],
        [press, data, -35, -25, 0],
        [release],
      ]
    annotations:
      - { panel: posterior, x: 20, y: 10, en: Exactly the same size, ja: 大きさはまったく同じ }
  after4: { figure: manyPings, step: 4 }
  after16: { figure: manyPings, step: 16 }
  after64:
    figure: manyPings
    step: 64
    annotations:
      - { panel: posterior, en: Close enough to hear it ring, ja: 着信音が聞こえる範囲 }
  onPath:
    figure: footpath
    annotations:
      - {
          panel: posterior,
          x: "pathCenter[0]",
          y: "pathCenter[1]",
          en: "Far along the path, barely off it",
          ja: 道沿いには動くが、道からは外れない,
        }
  offPath: { figure: footpath, parameters: { prior-sd: [60, 60] } }
  nextAfter4: { figure: nextPing, step: 4 }
  nextAfter200:
    figure: nextPing
    step: 200
    annotations:
      - { panel: predictive, en: Only the posterior has shrunk to a dot, ja: 点まで縮んだのは事後分布だけ }
  after25: { parameters: *widePrior, step: 25 }
  after400: { parameters: { covariance: [[900, 0], [0, 400]], prior-sd: [1000, 1000], n: 400 } }
  diagonalPing:
    figure: diagonalPath
    step: 1
    annotations:
      - {
          panel: posterior,
          x: "diagonalCenter[0]",
          y: "diagonalCenter[1]",
          en: It slid along the path,
          ja: 道に沿って動いた,
        }
  steered:
    figure: steerPosterior
    calls:
      [
        [clearData],
        [press, data, -35, 5, 0],
        [release],
        [press, data, -25, 25, 0],
        [release],
        [press, data, 60, -30, 0],
        [release],
      ]

values:
  # The half-width of a Gaussian's 95% contour along the first axis.
  computeReach: "({ precision: [[a, b], [, d]] }) => Math.sqrt((-2 * Math.log(0.05) * d) / (a * d - b * b))"
  trueEast: lostPhone.parameters["true-mean"][0]
  noiseEast: Math.sqrt(lostPhone.parameters.covariance[0][0])
  noiseNorth: Math.sqrt(lostPhone.parameters.covariance[1][1])
  firstAverage: lostPhone.data[0].reduce((a, b) => a + b) / 3
  onePingCenter: onePing.posterior.mean
  reach4: computeReach(after4.posterior)
  reach16: computeReach(after16.posterior)
  reach64: computeReach(after64.posterior)
  pathCenter: footpath.posterior.mean
  pathEast: pathCenter[0]
  pathNorth: pathCenter[1]
  offPathNorth: offPath.posterior.mean[1]
  nextReach4: computeReach(nextAfter4.predictive)
  nextReach200: computeReach(nextAfter200.predictive)
  reach200: computeReach(nextAfter200.posterior)
  noiseReach: computeReach(nextPing.model)
  reach25: computeReach(after25.posterior)
  reach400: computeReach(after400.posterior)
  diagonalCenter: diagonalPing.posterior.mean
  diagonalEast: diagonalCenter[0]
  diagonalNorth: diagonalCenter[1]

checks:
  - firstAverage > trueEast + 25
  - onePingCenter[0] > 35 && onePingCenter[0] < 45
  - closePings.n === 4 && scatteredPings.n === 4 && computeReach(closePings.posterior) === computeReach(scatteredPings.posterior)
  - Math.abs(reach16 / reach4 - 0.5) < 0.02 && Math.abs(reach64 / reach16 - 0.5) < 0.02
  - Math.abs(footpath.data[0][0] - 50) < 0.5 && Math.abs(footpath.data[1][0] - 30) < 0.5
  - noiseReach < nextReach200 && nextReach200 < noiseReach + 1
  - Math.abs(reach400 / reach25 - 0.25) < 0.001
  - Math.abs(diagonalPing.data[0][0]) < 0.5 && diagonalEast > 20 && diagonalNorth > 15
  - steerPosterior.n === 2 && Math.hypot(steerPosterior.posterior.mean[0] + 30, steerPosterior.posterior.mean[1] - 15) < 0.5

guess: { figure: lostPhone, answer: trueEast, unit: m, range: [-20, 120, 1] }

exercises:
  searchArea: { answer: reach400, unit: m, tolerance: 0.3 }
  slide:
    figure: diagonalPath
    reveal: diagonalPing
    answer: "diagonalNorth < 5 ? 1 : diagonalEast < 5 ? 2 : 3"
  steer:
    figure: steerPosterior
    goal: figure.n === 3 && Math.hypot(...figure.posterior.mean) < 5
    solution: steered

graph: |
  m   0,0   fixed    $\prior{\mathbf m}$
  Lm  0,1   fixed    $\prior{\boldsymbol\Lambda_\mu}$
  mu  1,0.5 unknown  $\posterior{\boldsymbol\mu}$ <- m Lm
  x   2,0.5 observed $\data{\mathbf x_n}$ <- mu L
  L   3,0.5 fixed    $\boldsymbol\Lambda$
  plate $N$ x
