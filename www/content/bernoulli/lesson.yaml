week: 1
order: 2
book: 3.2.1
cover: { panels: posterior, step: 24, parameters: { likelihood: false } }

figures:
  mystery:
    parameters: &bentCoin { true-mean: 0.7, seed: 45, n: 20, hold: true, likelihood: false }
    exercise: hide-truth
    step: 0
    panels: data
    controls: observe
    hide: captions,notes
    extraHeight: -50
  firstFlips:
    parameters: *bentCoin
    step: 0
    panels: posterior
    controls: observe
    hide: captions,notes,truth
  manyFlips:
    parameters: { true-mean: 0.7, seed: 45, n: 400, hold: true, free-height: true, likelihood: false }
    step: 10
    panels: posterior
    controls: timeline
    hide: notes
  pocketCoin:
    data: [1, 1, 0, 1, 1, 1, 0, 1, 1, 1]
    parameters: { prior-a: 10, prior-b: 10, hold: true }
    panels: posterior
    controls: prior-a,prior-b
    hide: notes,history
  streak:
    parameters: { true-mean: 0.99, seed: 1, n: 30, hold: true }
    step: 3
    panels: predictive
    controls: observe
    hide: notes,truth
  stubborn:
    preset: wrong-prior
    parameters: { likelihood: false }
    step: 0
    panels: posterior
    hide: notes,history
  sceptic:
    data: [1, 1, 1, 1, 0, 1, 1, 1, 1, 1]
    parameters: { prior-a: 1, prior-b: 1, hold: true }
    panels: posterior
    controls: prior-a,prior-b
    hide: notes,history

scenes:
  oneFlip:
    figure: firstFlips
    step: 1
    annotations:
      - { panel: posterior, x: 0.02, en: “Never heads” is ruled out, ja: 「表は出ない」は消えた }
  twoFlips:
    figure: firstFlips
    step: 2
    annotations:
      - { panel: posterior, x: 0.98, en: So is “always heads”, ja: 「必ず表」も消えた }
  tenFlips: { figure: firstFlips, step: 10 }
  after10:
    figure: manyFlips
    annotations:
      - { panel: posterior, x: 0.7, en: The truth is still plausible, ja: 真の値もまだ十分ありうる }
  after100: { figure: manyFlips, step: 100 }
  after400: { figure: manyFlips, step: 400 }
  openMind: { figure: pocketCoin, parameters: { prior-a: 1, prior-b: 1 } }
  firmBelief: { figure: pocketCoin, parameters: { prior-a: 100, prior-b: 100 } }
  longStreak: { figure: streak, step: 20 }
  eightFlips: { data: [0, 1, 0, 0, 0, 1, 0, 0] }
  stubbornAfter50:
    figure: stubborn
    step: 50
    annotations:
      - { panel: posterior, x: stubbornMean, en: Only halfway there, ja: まだ道半ば }
  stubbornAfter500: { figure: stubborn, step: 500 }
  convinced: { figure: sceptic, parameters: { prior-a: 15, prior-b: 15 } }

values:
  bias: mystery.parameters["true-mean"]
  heads10: after10.posterior.a - 1
  low10: quantile(after10.posterior, 0.025)
  high10: quantile(after10.posterior, 0.975)
  low100: quantile(after100.posterior, 0.025)
  high100: quantile(after100.posterior, 0.975)
  low400: quantile(after400.posterior, 0.025)
  high400: quantile(after400.posterior, 0.975)
  pocketHeads: openMind.posterior.a - 1
  pocketMean: pocketCoin.predictive.p
  openMean: openMind.predictive.p
  firmMean: firmBelief.predictive.p
  nextAfter3: streak.predictive.p
  nextAfter20: longStreak.predictive.p
  eightTails: eightFlips.posterior.b - 1
  eightNext: eightFlips.predictive.p
  stubbornStart: stubborn.predictive.p
  stubbornTruth: stubborn.parameters["true-mean"]
  stubbornA: stubborn.posterior.a
  stubbornB: stubborn.posterior.b
  stubbornHeads: stubbornAfter50.posterior.a - stubbornA
  stubbornMean: stubbornAfter50.predictive.p
  stubbornMean500: stubbornAfter500.predictive.p
  scepticHeads: sceptic.posterior.a - 1
  convincedMean: convinced.predictive.p

checks:
  - oneFlip.posterior.a === 2 && twoFlips.posterior.b === 2 # Heads, and then tails.
  - heads10 === 5 && low10 < bias && bias < high10
  - low100 > 0.5
  - Math.abs((high400 - low400) / (high100 - low100) - 0.5) < 0.03
  - longStreak.posterior.b === 1 # The streak has no tails.
  - eightFlips.posterior.a === 3
  - Math.abs(stubbornMean - (stubbornStart + stubbornTruth) / 2) < 0.05

givens:
  4: the numerator of the rule of succession after three heads
  5: its denominator

guess: { figure: mystery, answer: 100 * bias, unit: "%", range: [0, 100, 1] }

exercises:
  nextFlip: { answer: 100 * eightNext, unit: "%", tolerance: 0.5 }
  wrongPrior:
    figure: stubborn
    reveal: stubbornAfter50
    answer: "stubbornMean > 0.65 ? 1 : stubbornMean > 0.4 ? 2 : 3"
  fairPrior:
    figure: sceptic
    goal: Math.abs(figure.model.prior.a / figure.model.prior.b - 1) < 0.15 && Math.abs(figure.predictive.p - convincedMean) < 0.015
    solution: convinced

graph: |
  a   0,0   fixed    $\prior{a}$
  b   0,1   fixed    $\prior{b}$
  mu  1,0.5 unknown  $\posterior{\mu}$ <- a b
  x   2,0.5 observed $\data{x_n}$ <- mu
  plate $N$ x
