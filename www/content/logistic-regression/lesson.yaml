week: 8
order: 1
book: "5.6"
cover: { panels: predictive }

figures:
  flights:
    dataset: o-rings
    panels: data
    hide: captions,notes
  curves:
    dataset: o-rings
    step: 0
    panels: data
    controls: timeline
    hide: notes
  weights:
    dataset: o-rings
    panels: posterior
    controls: timeline
    hide: notes
  boundary:
    parameters: { n: 8 }
    panels: data,predictive
    controls: new-class
    hide: notes,truth
  wedge:
    preset: separable
    panels: posterior
    controls: algorithm
    hide: notes,truth
  evenOdds:
    dataset: o-rings
    panels: predictive
    hide: notes
  widePrior:
    preset: separable
    panels: posterior
    hide: captions,notes,truth

scenes:
  launch:
    figure: flights
    parameters: { predict-at-1: 31 }
    panels: predictive
    annotations:
      - { panel: predictive, x: 40, y: 0.6, en: No flight was this cold, ja: この寒さでの飛行は一度もない }
  fewFlights: { figure: curves, step: 8 }
  allFlights: { figure: curves, step: 23 }
  laplace: { figure: wedge, parameters: { algorithm: laplace } }
  meanField: { figure: wedge, parameters: { algorithm: variational } }
  halfway: { figure: evenOdds, parameters: { predict-at-1: 65 } }
  widerPrior: { figure: widePrior, parameters: { weight-sd: 30 } }

values:
  risk: launch.prediction.mean
  riskLow: launch.prediction.interval[0]
  damagedCount: flights.data[0].filter((value) => value === 1).length
  coldest: Math.min(...flights.data[1])
  slope: weights.coefficients[1].mean
  slopeLow: weights.coefficients[1].interval[0]
  slopeHigh: weights.coefficients[1].interval[1]
  exactMean: wedge.exact.mean[0]
  exactSd: wedge.exact.sd[0]
  laplaceMean: laplace.approximation.mean[0]
  meanFieldSd: meanField.approximation.sd[0]
  widerMean: widerPrior.exact.mean[0]
  halfwayRisk: halfway.prediction.mean
  oddsOfTwo: Math.exp(2)
  probabilityOfTwo: oddsOfTwo / (1 + oddsOfTwo)

checks:
  - flights.step === 23 && risk > 0.95 && slopeHigh < 0
  - Math.min(...fewFlights.data[1].slice(0, 8)) > 60 # The first flights were all mild.
  - laplaceMean < 0.8 * exactMean && meanFieldSd < 0.8 * exactSd
  - wedge.diagnostics.problem === undefined

givens:
  1986: the year of the accident
  50: even odds, as a percentage
  10: the prior’s standard deviation in the separable preset
  3: the ratio of the two priors’ standard deviations

guess: { figure: flights, reveal: launch, answer: 100 * risk, unit: "%", range: [0, 100, 1] }

exercises:
  logOdds: { answer: 100 * probabilityOfTwo, unit: "%", tolerance: 1 }
  findEvenOdds:
    figure: evenOdds
    goal: Math.abs(figure.prediction.mean - 0.5) < 0.06
    solution: halfway
  widenPrior:
    figure: widePrior
    reveal: widerPrior
    answer: "widerMean < 0.8 * exactMean ? 1 : widerMean < 2 * exactMean ? 2 : 3"

graph: |
  s   0,0   fixed    $\prior{s}$
  w   1,0   unknown  $\posterior{\mathbf w}$ <- s
  x   2,1   observed $\data{\mathbf x_n}$
  y   2,0   observed $\data{y_n}$ <- w x
  plate $N$ x y
