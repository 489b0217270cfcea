week: 3
order: 1
cover: { panels: posterior }

figures:
  totals:
    exercise: lock-data
    panels: data
    hide: captions,notes
    extraHeight: -90
  twoCurves:
    parameters: { question: none }
    step: 200
    panels: posterior
    controls: timeline
    hide: notes
  gap:
    panels: difference
    controls: successes-b
    hide: notes
  regret:
    panels: loss
    controls: timeline
    hide: notes
  peeking:
    preset: no-difference
    step: 100
    panels: probability
    controls: timeline,seed
    hide: notes
  moreVisitors:
    exercise: lock-data
    panels: difference
    hide: notes
  costlyChange:
    panels: difference
    controls: question
    hide: notes
  smallShop:
    parameters: { successes-a: 24, trials-a: 200, successes-b: 29, trials-b: 200 }
    panels: difference
    controls: successes-b
    hide: notes

scenes:
  after200:
    figure: twoCurves
    annotations:
      - { panel: posterior, x: 0.135, y: 6, en: Either could be higher, ja: どちらが上でもおかしくない }
  after1000: { figure: twoCurves, step: 1000 }
  tie: { figure: gap, parameters: { successes-b: 120 } }
  worthwhile: { figure: gap, parameters: { threshold: 0.01 } }
  relative: { figure: gap, panels: lift }
  regretEarly: { figure: regret, step: 200 }
  falseAlarm:
    figure: peeking
    step: 1000
    annotations:
      - { panel: probability, x: 1000, y: alarmProbability, en: A winner that does not exist, ja: 存在しない勝者 }
  peekingEnd: { figure: peeking, step: 2000 }
  rates: { preset: rates }
  penguins: { preset: penguins }
  fourTimes:
    figure: moreVisitors
    parameters: { successes-a: 480, trials-a: 4000, successes-b: 580, trials-b: 4000 }
  breakEven: { figure: costlyChange, parameters: { threshold: 0.02 } }
  enoughSales: { figure: smallShop, parameters: { successes-b: 36 } }
  oneSaleShort: { figure: smallShop, parameters: { successes-b: 35 } }

values:
  salesA: totals.groups[0].summary.sum
  salesB: totals.groups[1].summary.sum
  shareA: salesA / totals.groups[0].summary.n
  shareB: salesB / totals.groups[1].summary.n
  probability: totals.probabilityGreater
  probabilityWorse: 1 - probability
  gapMean: totals.intervals[0].mean
  gapLow: totals.differenceInterval[0]
  gapHigh: totals.differenceInterval[1]
  tieProbability: tie.probabilityGreater
  worthwhileProbability: worthwhile.question.probability
  liftMedian: totals.intervals[1].median
  liftLow: totals.liftInterval[0]
  liftHigh: totals.liftInterval[1]
  lossA: 1000 * totals.expectedLoss[0]
  lossB: 1000 * totals.expectedLoss[1]
  earlyLossB: 1000 * regretEarly.expectedLoss[1]
  alarmProbability: falseAlarm.probabilityGreater
  finalProbability: peekingEnd.probabilityGreater
  fourTimesProbability: fourTimes.probabilityGreater
  breakEvenProbability: breakEven.question.probability
  smallProbability: smallShop.probabilityGreater
  enoughProbability: enoughSales.probabilityGreater
  shortProbability: oneSaleShort.probabilityGreater

checks:
  - after200.probabilityGreater < 0.8 # Either could be higher.
  - quantile(totals.groups[0].posterior, 0.975) > quantile(totals.groups[1].posterior, 0.025) # The intervals overlap.
  - gapLow < 0 && probability > 0.95
  - peeking.parameters["true-proportion-a"] === peeking.parameters["true-proportion-b"]
  - alarmProbability > 0.95 && finalProbability < 0.9
  - Math.abs((fourTimes.differenceInterval[1] - fourTimes.differenceInterval[0]) / (gapHigh - gapLow) - 0.5) < 0.01
  - shortProbability < 0.95 && enoughProbability >= 0.95

givens:
  100: the visitors for whom a gain of 0.01 is one sale
  4: 4,000 visitors over 1,000
  1.5: 36 sales over 24
  0.99: a choice of an exercise
  0.999: a choice of an exercise

guess: { figure: totals, answer: 100 * probability, unit: "%", range: [50, 100, 1] }

exercises:
  moreData:
    figure: moreVisitors
    reveal: fourTimes
    answer: "fourTimesProbability < 0.97 ? 1 : fourTimesProbability < 0.999 ? 2 : 3"
  payback: { figure: costlyChange, answer: 100 * breakEvenProbability, unit: "%", tolerance: 2 }
  leastSales:
    figure: smallShop
    goal: figure.parameters["successes-b"] === 36 && figure.probabilityGreater >= 0.95
    solution: enoughSales

graph: |
  a      1,0 fixed    $\prior{a}, \prior{b}$
  thetaA 0,1 unknown  $\posterior{\theta_A}$ <- a
  thetaB 2,1 unknown  $\posterior{\theta_B}$ <- a
  kA     0,2 observed $\data{k_A}$ <- thetaA
  kB     2,2 observed $\data{k_B}$ <- thetaB
