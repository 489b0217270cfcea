week: 5
order: 2
book: 3.4.2
cover: { panels: ellipses, step: 12 }

figures:
  mystery:
    parameters: &archer
      mean: [0, 0]
      true-covariance: [[64, 38.4], [38.4, 64]]
      prior-dof: 3
      prior-scale.inverse: [[108, 0], [0, 108]]
      seed: 37
      n: 200
      hold: true
    exercise: hide-truth
    step: 5
    panels: data
    controls: observe
    hide: captions,notes
    labels: &target { en: "miss to the right (cm),miss upwards (cm)", ja: "右へのずれ（cm）,上へのずれ（cm）" }
  shape:
    parameters: *archer
    panels: data
    controls: true-covariance
    hide: captions,notes
    labels: *target
  candidates:
    parameters: *archer
    step: 0
    panels: ellipses
    controls: observe
    hide: captions,notes,truth
    labels: *target
    extraHeight: 40
  placeArrows:
    parameters: *archer
    calls: [[clearData]]
    panels: data,ellipses
    controls: clear
    extraHeight: 50
    hide: captions,notes
    labels: *target
  nextArrow:
    parameters: *archer
    step: 1
    panels: predictive
    controls: timeline
    hide: notes
    labels: *target
  wildShot:
    # The archer's first 20 arrows to the nearest centimeter, and then an outlier.
    data:
      - [-3, -2, -6, 2, -3, -16, -15, 2, -8, -5, -5, 1, 9, -16, 3, 11, 0, -11, -7, -14, -45]
      - [-1, 1, 4, -8, 2, -15, -15, 0, 0, -5, -8, 1, -8, -13, -9, 4, 1, -13, 0, -12, 45]
    parameters: { mean: [0, 0], prior-dof: 3, prior-scale.inverse: [[108, 0], [0, 108]] }
    step: 20
    panels: ellipses
    hide: notes,truth
    labels: *target
    annotations:
      - { panel: ellipses, x: -45, y: 45, ink: data, en: The next arrow lands here, ja: 次の矢はここに当たる }
  sculpt:
    parameters: *archer
    calls: [[clearData]]
    panels: data,ellipses
    controls: clear
    extraHeight: 50
    hide: captions,notes
    labels: *target

scenes:
  level: { figure: shape, parameters: { true-covariance: [[64, 0], [0, 64]] } }
  leaning:
    figure: shape
    parameters: { true-covariance: [[64, -58], [-58, 64]] }
    annotations:
      - { panel: data, ink: truth, en: Misses to the right are low, ja: 右に外れると下にも外れる }
  after5:
    figure: candidates
    step: 5
    annotations:
      - { panel: ellipses, en: No agreement on the lean yet, ja: 傾きはまだばらばら }
  after20: { figure: candidates, step: 20 }
  after200:
    figure: candidates
    step: 200
    annotations:
      - { panel: ellipses, en: Now they all agree, ja: すべての楕円がそろった }
  nearArrow: { figure: placeArrows, calls: [[clearData], [press, data, 5, 5, 0], [release]] }
  farArrow:
    figure: placeArrows
    calls: [[clearData], [press, data, 15, 15, 0], [release]]
    annotations:
      - { panel: ellipses, x: -15, y: -15, en: This side grows too, ja: 反対側も伸びる }
  nextAfter1:
    figure: nextArrow
    annotations:
      - { panel: predictive, ink: predictive, en: The 95% ring fills the plot, ja: 95% の輪が図いっぱいに広がる }
  nextAfter200: { figure: nextArrow, step: 200 }
  fourArrows:
    data: [[2, -8, 12, -4], [3, -5, 6, 1]]
    parameters: { mean: [0, 0], prior-dof: 3, prior-scale.inverse: [[108, 0], [0, 108]] }
  afterWildShot:
    figure: wildShot
    step: 21
    annotations:
      - { panel: ellipses, x: -45, y: 45, ink: data, en: One arrow outvotes twenty, ja: 1 本が 20 本に勝つ }
  sculpted:
    figure: sculpt
    calls:
      [
        [clearData],
        [press, data, 15, 0, 0],
        [release],
        [press, data, -15, 0, 0],
        [release],
        [press, data, 12, 0, 0],
        [release],
      ]

values:
  computeCorrelation: "({ scale: [[a, b], [, d]] }) => -b / Math.sqrt(a * d)"
  # The first column's variance, from the posterior mean precision.
  computeVariance: "({ dof, scale: [[a, b], [, d]] }) => d / (a * d - b * b) / dof"
  # The half-width of the predictive's 95% contour along the first axis.
  computeReach: "({ dof, precision: [[a, b], [, d]] }) => Math.sqrt((dof * (0.05 ** (-2 / dof) - 1) * d) / (a * d - b * b))"
  trueCorrelation: mystery.parameters["true-covariance"][0][1] / mystery.parameters["true-covariance"][0][0]
  trueSd: Math.sqrt(mystery.parameters["true-covariance"][0][0])
  correlation5: computeCorrelation(after5.posterior)
  correlation20: computeCorrelation(after20.posterior)
  correlation200: computeCorrelation(after200.posterior)
  priorVariance: computeVariance(placeArrows.posterior)
  nearVariance: computeVariance(nearArrow.posterior)
  farVariance: computeVariance(farArrow.posterior)
  reach1: computeReach(nextAfter1.predictive)
  reach200: computeReach(nextAfter200.predictive)
  gaussianReach1: Math.sqrt(-2 * Math.log(0.05) * computeVariance(nextAfter1.posterior))
  fourArrowVariance: computeVariance(fourArrows.posterior)
  fourArrowSd: Math.sqrt(fourArrowVariance)
  squareSum: fourArrows.data[0].reduce((sum, x) => sum + x * x, 0)
  roundCorrelation: computeCorrelation(wildShot.posterior)
  wildCorrelation: computeCorrelation(afterWildShot.posterior)
  wildProduct: -afterWildShot.data[0][20] * afterWildShot.data[1][20]
  roundProduct: wildShot.data[0].reduce((sum, x, index) => sum + x * wildShot.data[1][index], 0)

checks:
  - correlation5 < 0 && correlation20 > 0.4 && Math.abs(correlation200 - trueCorrelation) < 0.1
  - Math.abs(nearVariance - (3 * priorVariance + 25) / 4) < 0.01 && Math.abs(farVariance - (3 * priorVariance + 225) / 4) < 0.01
  - nearVariance < priorVariance && reach1 > 2 * gaussianReach1
  - Math.abs(fourArrowVariance - (3 * priorVariance + squareSum) / 7) < 0.000001
  - wildShot.n === 20 && Math.abs(computeCorrelation(wildShot.posterior) - correlation20) < 0.01 && wildProduct > roundProduct

givens:
  7: the imagined and real arrows of the first exercise together
  4: the imagined arrows and one real arrow
  9: the square of 3

guess: { figure: mystery, answer: "trueCorrelation > 0.2 ? 1 : trueCorrelation < -0.2 ? 2 : 3" }

exercises:
  variance: { answer: fourArrowVariance, unit: cm², tolerance: 0.5 }
  outlier:
    figure: wildShot
    reveal: afterWildShot
    answer: "wildCorrelation > 0.4 ? 1 : wildCorrelation > 0 ? 2 : 3"
  wideEllipse:
    figure: sculpt
    goal: (([[a, b], [, d]]) => d >= 4 * a && b * b < 0.09 * a * d)(figure.posterior.scale)
    solution: sculpted

graph: |
  nu  0,0   fixed    $\prior{\nu}$
  W   0,1   fixed    $\prior{\mathbf W}$
  L   1,0.5 unknown  $\posterior{\boldsymbol\Lambda}$ <- nu W
  x   2,0.5 observed $\data{\mathbf x_n}$ <- L mu
  mu  3,0.5 fixed    $\boldsymbol\mu$
  plate $N$ x
