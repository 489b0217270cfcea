week: 8
order: 2
cover: { panels: data, preset: cars }

figures:
  cars:
    { preset: cars, parameters: { role: [unused, predictor, unused] }, step: 0, panels: data, hide: "captions,notes" }
  line:
    { preset: cars, parameters: { role: [unused, predictor, unused] }, panels: data, controls: predict-at, hide: notes }
  effects:
    { preset: cars, parameters: { role: [unused, predictor, unused] }, panels: posterior, controls: role, hide: notes }
  yarn: { preset: counts, parameters: { family: poisson }, panels: replicated, controls: family, hide: notes }
  makers: { preset: groups, panels: groups, hide: notes }
  twins: { parameters: { correlation: 0 }, panels: posterior, hide: notes }
  heavy: { preset: cars, panels: data, controls: predict-at, hide: notes }

scenes:
  both: { figure: effects, parameters: { role: [unused, predictor, predictor] } }
  spread: { figure: yarn, parameters: { family: negative-binomial } }
  alike: { figure: twins, parameters: { correlation: 0.99 } }
  light: { figure: heavy, parameters: { predict-at: [0, 2, 150] } }

values:
  loss: -line.intervals[1].mean
  lossLow: -line.intervals[1].high
  lossHigh: -line.intervals[1].low
  adjustedLoss: -both.intervals[1].mean
  powerLoss: -both.intervals[2].mean
  poissonScore: yarn.loo.elpd
  spreadScore: spread.loo.elpd
  widening: alike.intervals[1].sd / twins.intervals[1].sd
  upgradeLoss: adjustedLoss + 100 * powerLoss
  shrinkageFactors: 'Object.fromEntries(makers.intervals.filter(({ quantity }) => quantity === "u").map(({ index, mean }) => [index, mean / makers.unpooledEffects[index]]))'
  largeKept: shrinkageFactors[2]
  smallKept: shrinkageFactors[7]
  lightMean: light.expected.mean

checks:
  - adjustedLoss < loss && powerLoss > 0
  - spreadScore > poissonScore + 10
  - 0 < smallKept && smallKept < largeKept && largeKept < 1
  - makers.data[2].filter((maker) => maker === 2).length === 37 && makers.data[2].filter((maker) => maker === 7).length === 4

givens:
  32: the number of cars
  234: the number of newer cars
  15: the number of their makers
  37: the number of Dodge's cars
  4: the number of Land Rover's cars
  1000: the unit of weight, in pounds
  100: the added horsepower in an exercise
  25: the target of an exercise

guess: { figure: cars, answer: loss, range: [0, 20, 0.5] }

exercises:
  upgrade: { answer: upgradeLoss, tolerance: 0.3 }
  correlated: { figure: twins, reveal: alike, answer: "widening > 2 ? 3 : widening > 0.8 ? 2 : 1" }
  economical: { figure: heavy, goal: figure.expected?.mean > 24 && figure.expected?.mean < 26, solution: light }
