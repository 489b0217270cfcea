week: 12
order: 3
book: "5.5"
cover: { panels: posterior, parameters: { by-count: false } }

figures:
  holes:
    preset: sparse
    parameters: { show: data, by-count: false }
    panels: posterior
    hide: captions,notes
  patterns:
    parameters: { k: 1, show: model, by-count: false }
    panels: posterior,paths
    controls: k,show
    hide: captions,notes
  learning:
    parameters: { by-count: false }
    step: 0
    panels: posterior,held-out
    controls: timeline
    hide: notes
  borrowing:
    preset: sparse
    parameters: { by-count: false }
    panels: series
    controls: row
    hide: notes
  countries:
    preset: gapminder
    parameters: { row: 9, by-count: false }
    panels: posterior,series
    hide: captions
  spare:
    parameters: { k: 2, iterations: 100, by-count: false }
    panels: held-out
    hide: notes
  breaking:
    parameters: { start: guided, by-count: false }
    panels: held-out
    controls: hidden-share
    hide: notes

scenes:
  filled: { figure: holes, parameters: { show: filled } }
  twoPatterns: { figure: patterns, parameters: { k: 2 } }
  learned: { figure: learning, step: end }
  famine: { figure: countries, parameters: { toggled: "266" } }
  sixPatterns: { figure: spare, parameters: { k: 6 } }
  broken: { figure: breaking, parameters: { hidden-share: 0.95 } }

values:
  computeRelativeError: (scene) => scene.heldOut.error / scene.heldOut.baselineError
  rowCount: holes.parameters.rows
  columnCount: holes.parameters.columns
  timeCount: holes.parameters.times
  cellCount: rowCount * columnCount * timeCount
  hiddenShare: holes.parameters["hidden-share"]
  sparseError: computeRelativeError(filled)
  oneError: patterns.heldOut.error
  twoError: twoPatterns.heldOut.error
  factorCount: 2 * (rowCount + columnCount + timeCount)
  noise: learned.parameters.noise
  startError: learning.heldOut.error
  learnedError: learned.heldOut.error
  learnedCoverage: learned.heldOut.coverage
  countryCount: countries.rowFactors[0].length
  countryComponents: countries.paths.length
  countryError: computeRelativeError(countries)
  famineValue: famine.data[3][265]
  faminePrediction: >-
    famine.centers[0] + famine.scales[0] * famine.rowFactors.reduce(
    (sum, rows, k) => sum + rows[8] * famine.columnFactors[k][0] * famine.timeFactors[k][1], 0)
  cellValue: 2 * 1 * 3 + 1 * 4 * 0.5
  spareError: spare.heldOut.error
  sixError: sixPatterns.heldOut.error

checks:
  - sparseError < 0.4 && twoError < 0.5 * oneError && learnedError < 1.5 * noise
  - learnedCoverage > 0.9 && countryError < 0.25
  - famine.hidden.includes(265) && !countries.hidden.includes(265) && faminePrediction > famineValue + 15
  - computeRelativeError(breaking) < 0.5

givens:
  1960: the year of the famine's cell
  3: a time factor in the exercise
  4: a column factor in the exercise
  0.5: its other time factor

guess: { figure: holes, reveal: filled, answer: 100 * sparseError, unit: "%", range: [0, 100, 1] }

exercises:
  oneCell: { answer: cellValue, tolerance: 0.01 }
  spareComponents:
    figure: spare
    reveal: sixPatterns
    answer: "sixError < 0.7 * spareError ? 1 : sixError < 1.3 * spareError ? 2 : 3"
  breakingPoint:
    figure: breaking
    goal: figure.heldOut !== undefined && figure.heldOut.error > 0.5 * figure.heldOut.baselineError
    solution: broken

graph: |
  u   0,0   unknown  $\mathbf u_n$
  v   0,1.2 unknown  $\mathbf v_m$
  s0  3,0   unknown  $\mathbf s_{t-1}$
  s   1.6,0 unknown  $\posterior{\mathbf s_t}$ <- s0
  l   3,1.2 unknown  $\lambda$
  r   1.6,1.2 observed $\data{R_{nmt}}$ <- u v s l
