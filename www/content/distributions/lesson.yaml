week: 2
order: 3
book: "2"
cover: { panels: distribution, parameters: { family: gamma } }

figures:
  tenFlips:
    parameters: { family: binomial, trials: 10, chance: 0.5, n: 500 }
    step: 40
    labels: { en: heads in 10 flips, ja: 10 回中の表の回数 }
    panels: distribution
    controls: timeline
    hide: captions,notes
  coinFactory:
    parameters: { family: beta, a: 3, b: 2, n: 300 }
    panels: distribution
    controls: a,b
    hide: captions,notes
  rates:
    parameters: { family: gamma, a: 4, b: 1, n: 60 }
    step: 8
    panels: defined
    controls: timeline
    hide: notes
  averaging:
    parameters: { family: beta, a: 3, b: 2, n: 1000 }
    step: 100
    panels: average
    controls: timeline
    hide: notes
  gallery:
    parameters: { family: dirichlet, n: 300 }
    panels: distribution
    controls: family
    hide: notes
  heavyTails:
    preset: no-mean
    step: 10
    panels: average
    hide: captions,notes
  workshop:
    parameters: { family: beta, a: 2, b: 2, n: 300 }
    panels: distribution
    controls: a,b
    hide: captions,notes

scenes:
  allFlips: { figure: tenFlips, step: 500 }
  mint:
    figure: coinFactory
    parameters: { a: 50, b: 50 }
    annotations:
      - { panel: distribution, x: 0.55, en: Every coin is nearly fair, ja: どのコインもほぼ公平 }
  trickShop:
    figure: coinFactory
    parameters: { a: 0.2, b: 0.2 }
    annotations:
      - { panel: distribution, x: 0.5, en: Fair coins are the rarest, ja: 公平なコインが最も少ない }
  manyRates: { figure: rates, step: 60 }
  longAverage: { figure: averaging, step: 1000 }
  showBernoulli: { figure: gallery, parameters: { family: bernoulli } }
  showBeta: { figure: gallery, parameters: { family: beta } }
  showCategorical: { figure: gallery, parameters: { family: categorical } }
  showPoisson: { figure: gallery, parameters: { family: poisson } }
  showGamma: { figure: gallery, parameters: { family: gamma } }
  showGaussian: { figure: gallery, parameters: { family: gaussian } }
  showGaussianGamma: { figure: gallery, parameters: { family: gaussian-gamma } }
  showCloud: { figure: gallery, parameters: { family: mv-gaussian } }
  showWishart: { figure: gallery, parameters: { family: wishart } }
  showGaussianWishart: { figure: gallery, parameters: { family: gaussian-wishart } }
  heavyTailsEnd: { figure: heavyTails, step: end }
  tailHeavy: { figure: coinFactory, parameters: { a: 2, b: 6 } }
  ordered: { figure: workshop, parameters: { a: 30, b: 10 } }

values:
  evenSplit: cdf(tenFlips.distribution, 5) - cdf(tenFlips.distribution, 4)
  nearSplit: cdf(tenFlips.distribution, 6) - cdf(tenFlips.distribution, 3)
  evenCount: allFlips.data[0].filter((heads) => heads === 5).length
  mintFair: cdf(mint.distribution, 0.6) - cdf(mint.distribution, 0.4)
  trickFair: cdf(trickShop.distribution, 0.6) - cdf(trickShop.distribution, 0.4)
  exactMean: averaging.readouts["mean-of"][0]
  shortMean: averaging.readouts["mean-of"][1]
  longMean: longAverage.readouts["mean-of"][1]
  tailHeavyMean: tailHeavy.readouts["mean-of"][0]
  orderedMean: ordered.readouts["mean-of"][0]
  orderedShare: cdf(ordered.distribution, 0.9) - cdf(ordered.distribution, 0.6)

checks:
  - Math.abs(evenSplit - 0.25) < 0.01
  - mint.readouts["mean-of"][0] === trickShop.readouts["mean-of"][0]
  - Math.abs(longMean - exactMean) < 0.02
  - heavyTails.distribution.dof === 1

givens:
  5: half of ten flips
  4: one head fewer
  0.4: the lower end of a nearly fair coin
  0.6: its upper end, and the lower end of the order
  0.9: the upper end of the order

guess: { figure: tenFlips, answer: 100 * nearSplit, unit: "%", range: [0, 100, 1] }

exercises:
  randomCoin: { answer: 100 * tailHeavyMean, unit: "%", tolerance: 0.5 }
  noMean: { figure: heavyTails, reveal: heavyTailsEnd, answer: "heavyTails.distribution.dof > 1 ? 1 : 3" }
  customOrder:
    figure: workshop
    goal: cdf(figure.distribution, 0.9) - cdf(figure.distribution, 0.6) >= 0.95
    solution: ordered

graph: |
  prior 0,0 fixed    $a, b$
  mu    1,0 unknown  $\posterior{\mu}$ <- prior
  x     2,0 observed $\data{x}$ <- mu
