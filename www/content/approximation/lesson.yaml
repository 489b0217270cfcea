week: 7
order: 1
book: "4.2"
cover: { panels: gibbs, step: 40 }

figures:
  walk: { step: 6, panels: gibbs, controls: timeline, hide: "captions,notes" }
  ridge:
    parameters: { correlation: 0.5, steps: 60 }
    panels: gibbs
    controls: correlation
    hide: captions,notes
  fitting:
    parameters: { steps: 30 }
    step: 0
    panels: mean-field
    controls: timeline
    hide: captions,notes
  race:
    parameters: { steps: 1000 }
    step: 20
    panels: divergence
    controls: timeline
    hide: captions,notes
  tightFit:
    parameters: { correlation: 0.99, steps: 400 }
    step: 0
    panels: mean-field
    hide: captions,notes
  tuning:
    parameters: { correlation: 0.3, steps: 200 }
    panels: marginal-x
    controls: correlation
    hide: notes

scenes:
  walkEnd: { figure: walk, step: 200 }
  narrowRidge:
    figure: ridge
    parameters: { correlation: 0.99 }
    annotations:
      - { panel: gibbs, en: No room for a long move, ja: 大きく動く余地がない }
  noRidge: { figure: ridge, parameters: { correlation: 0 } }
  fitted:
    figure: fitting
    step: 30
    annotations:
      - { panel: mean-field, x: -1.5, y: -0.8, en: It misses both ends, ja: 両端を取りこぼす }
  raceEnd: { figure: race, step: 1000 }
  tightFitEnd: { figure: tightFit, step: 400 }
  moderate: { parameters: { correlation: 0.6 } }
  halved: { figure: tuning, parameters: { correlation: 0.87 } }

values:
  spreadRatio: (scene) => scene.readouts.deviation[2] / scene.readouts.deviation[0]
  insideShare: >-
    walkEnd.data[0].filter((x, i) => { const y = walkEnd.data[1][i], [[a, b], [, c]] = walk.target.precision;
    return a * x * x + 2 * b * x * y + c * y * y < -2 * Math.log(0.05); }).length / walkEnd.data[0].length
  fittedRatio: spreadRatio(fitted)
  earlyGibbs: race.gibbs.divergence
  earlyMeanField: race.meanField.divergence
  lateGibbs: raceEnd.gibbs.divergence
  lateMeanField: raceEnd.meanField.divergence
  moderateRatio: spreadRatio(moderate)
  tightRatio: spreadRatio(tightFitEnd)

checks:
  - earlyMeanField < earlyGibbs && lateGibbs < lateMeanField
  - Math.abs(insideShare - 0.95) < 0.06
  - Math.abs(moderateRatio - Math.sqrt(1 - 0.6 ** 2)) < 1e-6

givens:
  11: a subscript of the precision matrix
  12: another

guess: { figure: walk, answer: 100 * insideShare, unit: "%", range: [0, 100, 1] }

exercises:
  reportedSpread: { answer: 100 * moderateRatio, unit: "%", tolerance: 1 }
  thinTarget: { figure: tightFit, reveal: tightFitEnd, answer: "tightRatio > 1.1 ? 1 : tightRatio > 0.9 ? 2 : 3" }
  halfSpread:
    figure: tuning
    goal: Math.abs(Math.sqrt(1 - figure.parameters.correlation ** 2) - 0.5) < 0.04
    solution: halved

graph: |
  mL  1,0   fixed   $\truth{\boldsymbol\mu, \boldsymbol\Lambda}$
  z1  0.3,1 unknown $z_1$ <- mL
  z2  1.7,1 unknown $z_2$ <- mL z1
