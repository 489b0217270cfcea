week: 12
order: 1
book: "5.1"
cover: { panels: posterior }

figures:
  mystery: { step: 0, panels: posterior, controls: row, hide: "captions,notes" }
  capacity: { parameters: { k: 2 }, panels: posterior, controls: k, hide: notes }
  eraser: { parameters: { erase: none }, panels: "posterior,intervals", controls: erase, hide: notes }
  penguins: { preset: penguins, parameters: { by-count: false }, panels: "posterior,table", controls: row, hide: notes }
  counting: { dataset: penguins, panels: by-count, controls: k, hide: notes }
  whichHalf: { panels: posterior, hide: notes }
  tuning: { parameters: { k: 1 }, panels: posterior, controls: k, hide: notes }

scenes:
  solved: { figure: mystery, step: end }
  enough: { figure: capacity, parameters: { k: 16 } }
  lowerHalf: { figure: eraser, parameters: { erase: half } }
  handwritten: { preset: handwritten }
  scattered: { figure: whichHalf, parameters: { erase: scattered } }
  tuned: { figure: tuning, parameters: { k: 16 } }

values:
  computeGain: (scene) => 1 - scene.erased.error / scene.erased.columnMeanError
  digitCount: solved.data[0].length
  pixelCount: solved.data.length
  meanError: solved.erased.columnMeanError
  modelError: solved.erased.error
  gain: computeGain(solved)
  smallGain: computeGain(capacity)
  realGain: computeGain(handwritten)
  realCount: handwritten.parameters.k
  scatteredGain: computeGain(scattered)
  cellCount: solved.erased.cellCount
  coverage: solved.erased.coverage
  outsideExpected: 0.05 * cellCount
  outsideCount: Math.round((1 - coverage) * cellCount)
  bestCount: counting.parameters.k
  goalGain: 0.3

checks:
  - smallGain < gain / 2 && gain > goalGain
  - realGain > 0.1 && realGain < gain
  - scatteredGain > gain + 0.05
  - coverage < 0.95 && coverage > 0.8
  - bestCount === 3

givens:
  30: the number of sampled rows, in which cells can be erased
  5: the percentage of values outside a 95% interval

guess: { figure: mystery, reveal: solved, answer: 100 * gain, unit: "%", range: [0, 100, 1] }

exercises:
  outside: { answer: outsideExpected, tolerance: 1 }
  scatter:
    figure: whichHalf
    reveal: scattered
    answer: "scatteredGain > gain + 0.05 ? 1 : scatteredGain > gain - 0.05 ? 2 : 3"
  tune:
    figure: tuning
    goal: figure.erased?.cellCount === cellCount && figure.erased.error < (1 - goalGain) * figure.erased.columnMeanError
    solution: tuned

graph: |
  x       0,1  unknown  $\posterior{\mathbf x_n}$
  y       1,1  observed $\data{y_{nd}}$ <- x w mu lambda
  w       2,1  unknown  $\posterior{\mathbf W}$
  mu      2,0  unknown  $\posterior{\boldsymbol\mu}$
  lambda  2,2  unknown  $\posterior{\lambda}$
  plate $N$ x y
