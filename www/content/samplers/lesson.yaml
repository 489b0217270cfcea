week: 7
order: 2
cover: { panels: posterior, step: 400 }

figures:
  walk:
    parameters: &ridgeWalk { algorithm: metropolis, target: gaussian }
    step: 0
    panels: posterior
    controls: timeline
    hide: captions,notes
  footprints:
    parameters: *ridgeWalk
    step: 60
    panels: posterior,trace
    controls: timeline,proposal-sd
    hide: notes
  glide:
    parameters: { algorithm: hmc }
    step: 3
    panels: posterior
    controls: timeline,leapfrog-count
    hide: notes
  turn: { step: 12, panels: posterior, controls: timeline, hide: notes }
  trapped: { preset: two-modes, panels: "posterior,trace", hide: "captions,notes", extraHeight: 110 }
  neck: { preset: funnel, panels: posterior, controls: step-size, hide: "captions,notes", extraHeight: 70 }
  timid:
    parameters: { algorithm: metropolis, target: gaussian, proposal-sd: 0.03 }
    step: 0
    panels: posterior
    hide: captions,notes
  unstable:
    parameters: { target: gaussian, step-size: 0.7 }
    panels: posterior
    controls: step-size
    extraHeight: 70
    hide: captions,notes

scenes:
  walkEnd: { figure: footprints, step: end }
  walkRevealed: { figure: walk, step: 1000 }
  glideEnd: { figure: glide, step: end }
  shortGlide: { figure: glide, parameters: { leapfrog-count: 2 } }
  longGlide: { figure: glide, parameters: { leapfrog-count: 60 } }
  shortStep: { figure: neck, parameters: { step-size: 0.1 } }
  timidEnd: { figure: timid, step: end }
  repaired: { figure: unstable, parameters: { step-size: 0.2 } }

values:
  walkSize: walkEnd.metropolis.effectiveSize
  walkAcceptance: walkEnd.metropolis.acceptance
  walkCost: walkEnd.metropolis.evaluationCount / walkSize
  drawCount: walkEnd.metropolis.draws[0].length
  glideAcceptance: glideEnd.hmc.acceptance
  nutsSize: repaired.nuts.effectiveSize
  nutsCost: repaired.nuts.evaluationCount / nutsSize
  timidSize: timidEnd.metropolis.effectiveSize
  timidAcceptance: timidEnd.metropolis.acceptance
  trappedRHat: trapped.nuts.rHat
  divergenceCount: neck.nuts.divergenceCount
  downhillChance: 0.2 / 0.8

checks:
  - walkAcceptance < 0.5 && timidAcceptance > 0.8 && timidSize < walkSize && walkSize < drawCount / 10
  - glideAcceptance > 0.9
  - walkCost < 2 * nutsCost # Metropolis holds its own.
  - trappedRHat > 1.01 && divergenceCount > 0 && unstable.nuts.divergenceCount > 0
  - Math.min(...shortStep.data[1]) < Math.min(...neck.data[1])

givens:
  1.01: the usual limit on R-hat
  0.8: the density at the walker, in the first exercise
  400: the usual minimum effective sample size of four chains
  4: the number of chains

guess: { figure: walk, reveal: walkRevealed, answer: 100 * walkAcceptance, unit: "%", range: [0, 100, 1] }

exercises:
  downhill: { answer: 100 * downhillChance, unit: "%", tolerance: 0.5 }
  smallSteps: { figure: timid, reveal: timidEnd, answer: "timidSize > walkSize ? 1 : 2" }
  repair:
    figure: unstable
    goal: figure.nuts.divergenceCount === 0 && figure.nuts.effectiveSize >= 400
    solution: repaired

graph: |
  a 0,0 unknown $\mathbf z_{t-1}$
  b 1,0 unknown $\mathbf z_t$ <- a
  c 2,0 unknown $\mathbf z_{t+1}$ <- b
