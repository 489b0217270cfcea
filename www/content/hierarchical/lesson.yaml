week: 9
order: 1
cover: { panels: posterior }

figures:
  schools: { step: 0, panels: data, hide: "captions,notes" }
  pooling: { step: 0, panels: posterior, controls: timeline, hide: notes }
  tug: { panels: data, hide: "captions,notes" }
  spread: { panels: shrinkage, controls: prior-tau, hide: "captions,notes" }
  neck: { preset: centered, panels: funnel, controls: parameterization, hide: "captions,notes", extraHeight: 70 }
  newcomer: { panels: posterior, hide: "captions,notes" }
  doubted: { panels: data, hide: "captions,notes" }

scenes:
  revealed: { figure: schools, step: end }
  pooledPartly: { figure: pooling, step: end }
  precise:
    figure: tug
    calls: &sharpenFirst [[press, data, 28, 15, 10], [drag, 28, 3], [release]]
  alike: { figure: spread, parameters: { prior-tau: 1 } }
  unalike: { figure: spread, parameters: { prior-tau: 100 } }
  repaired: { figure: neck, parameters: { parameterization: non-centered } }
  standout: { figure: newcomer, preset: outlier }
  convinced: { figure: doubted, calls: *sharpenFirst }

values:
  rawBest: tug.data[0][0]
  errorBest: tug.data[1][0]
  rawWidth: 2 * 1.96 * errorBest
  best: tug.theta[0].mean
  bestWidth: tug.theta[0].high - tug.theta[0].low
  pooled: tug.pooledMean
  runnerUp: tug.theta[6].mean
  preciseBest: precise.theta[0].mean
  preciseRunnerUp: precise.theta[6].mean
  studentFactor: (errorBest / precise.data[1][0]) ** 2
  tauHigh: tug.tau.high
  alikeBest: alike.theta[0].mean
  unalikeBest: unalike.theta[0].mean
  standoutBest: standout.theta[0].mean
  divergenceCount: neck.diagnostics.divergenceCount
  averaged: (5 ** 2 * 28 + 10 ** 2 * 8) / (5 ** 2 + 10 ** 2)

checks:
  - pooled < best && best < (rawBest + pooled) / 2 && bestWidth < rawWidth
  # The scatter about the pooled mean is no more than the standard errors explain.
  - tug.data[0].reduce((sum, y, j) => sum + ((y - pooled) / tug.data[1][j]) ** 2, 0) < 7
  - precise.data[1][0] === 3 && preciseRunnerUp > runnerUp + 2
  - tug.tau.low < 1 && alikeBest < best && unalikeBest < rawBest / 2
  - divergenceCount > 0 && repaired.diagnostics.divergenceCount < divergenceCount && repaired.tau.low < neck.tau.low

givens:
  3: the standard error to which school 1 is dragged
  4: the ratio of the weights in the first exercise
  5: the spread in the first exercise
  7: the number of the runner-up
  8: the number of schools, and the mean in the first exercise
  10: the standard error in the first exercise
  20: the goal of the last exercise
  28: the report in the first exercise
  30: the limit in the last exercise

guess: { figure: schools, reveal: revealed, answer: best, range: [0, 40, 1] }

exercises:
  weightedAverage: { answer: averaged, tolerance: 0.2 }
  ninth:
    figure: newcomer
    reveal: standout
    answer: "standoutBest > best + 2 ? 1 : standoutBest > best - 2 ? 2 : 3"
  convince:
    figure: doubted
    goal: figure.data[0].length === 8 && figure.data[0][0] <= 30 && figure.theta[0].mean > 20
    solution: convinced

graph: |
  mu    0,0   unknown  $\posterior{\mu}$
  tau   0,1   unknown  $\posterior{\tau}$
  theta 1,0.5 unknown  $\posterior{\theta_j}$ <- mu tau
  y     2,0.5 observed $\data{y_j}$ <- theta sigma
  sigma 3,0.5 fixed    $\data{\sigma_j}$
  plate $J$ theta y sigma
