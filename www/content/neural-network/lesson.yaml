week: 13
order: 1
book: "5.7"
cover: { panels: posterior }

figures:
  mystery:
    step: 0
    panels: posterior
    hide: captions,notes,truth
  priorCurves:
    step: 0
    panels: prior
    controls: weight-sd,hidden-units
    hide: notes
  sampled:
    panels: posterior
    hide: notes,truth
  optimized:
    step: 1
    panels: mean-field
    controls: timeline
    hide: notes
  widths:
    panels: width
    hide: notes
  filling:
    step: 249
    panels: mean-field
    hide: captions,notes

scenes:
  revealed: { figure: mystery, step: end }
  smallWeights: { figure: priorCurves, parameters: { weight-sd: 0.3 } }
  largeWeights: { figure: priorCurves, parameters: { weight-sd: 8 } }
  fitted:
    figure: optimized
    step: 249
    annotations:
      - { panel: mean-field, x: 1, y: 0.5, en: The truth is outside the band, ja: 真の曲線は帯の外 }
  filled: { figure: filling, parameters: { gap: 0 } }
  manyUnits: { step: 0, parameters: { hidden-units: 10 } }

values:
  nutsLow: widths.nuts.interval[0]
  nutsHigh: widths.nuts.interval[1]
  nutsWidth: nutsHigh - nutsLow
  meanFieldWidth: widths.meanField.interval[1] - widths.meanField.interval[0]
  widthRatio: nutsWidth / meanFieldWidth
  truth: 0.5 * Math.sin(2 * Math.PI / 3)
  unitCount: priorCurves.parameters["hidden-units"]
  weightCount: 3 * unitCount + 1
  manyWeightCount: 3 * manyUnits.parameters["hidden-units"] + 1
  filledLow: filled.meanField.interval[0]
  filledHigh: filled.meanField.interval[1]

checks:
  - widths.diagnostics.problem === undefined
  - nutsLow < truth && truth < nutsHigh && widthRatio > 2
  - fitted.meanField.interval[1] < truth && widths.meanField.interval[1] < truth

givens:
  3: the weights of one hidden unit
  4: the number of chains

guess: { figure: mystery, reveal: revealed, answer: truth, range: [-1, 1, 0.05] }

exercises:
  countWeights: { answer: manyWeightCount, tolerance: 0.1 }
  fillGap:
    figure: filling
    reveal: filled
    answer: "filledLow < truth && truth < filledHigh ? 1 : 2"
  moreSteps:
    answer: "Math.abs(widths.meanField.mean - fitted.meanField.mean) < 0.05 && widthRatio > 2 ? 3 : 1"

graph: |
  s     0,0   fixed    $\prior{s}$
  theta 1,0   unknown  $\posterior{\boldsymbol\theta}$ <- s
  x     2,1   observed $\data{x_n}$
  sigma 3,0   fixed    $\sigma$
  y     2,0   observed $\data{y_n}$ <- theta x sigma
  plate $N$ x y
