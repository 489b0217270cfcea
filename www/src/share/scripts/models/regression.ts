// Polynomial regression. The weights are those of the powers of (x − centre) / scale, and the coefficients those of x.

import { prefixFields, type ScriptInput, type Template } from "../template.ts";

export function createRegressionTemplate({ model, data, columnNames, intervals }: ScriptInput): Template {
  const { prior, precision, centre = 0, scale = 1 } = model as Record<string, number>;
  const priorConstants = prefixFields("prior", prior);
  const size = (priorConstants.prior_mean as number[]).length;
  const powers = Array.from({ length: size }, (_, power) => power);
  const predictAt = intervals?.find(({ x }) => x !== undefined)?.x ?? centre;
  return {
    data: { x: data[0], y: data[1] },
    texts: { columns: columnNames, names: powers.map((power) => ["1", "x"][power] ?? `x^${power}`) },
    constants: { ...priorConstants, noise_precision: precision, centre, scale, predict_at: predictAt },
    update: [
      {
        python: `powers = np.arange(${size})
features = lambda x: np.power.outer((x - centre) / scale, powers.astype(float))
# @least-squares
root = np.linalg.cholesky(prior_precision).T
q, r = np.linalg.qr(np.vstack([np.sqrt(noise_precision) * features(x), root]))
covariance_root = inv(r)
m = covariance_root @ q.T @ np.concatenate([np.sqrt(noise_precision) * y, root @ prior_mean])
# @data-units
j = powers[:, None]
to_units = special.comb(powers, j) * float(-centre) ** np.maximum(powers - j, 0) / float(scale) ** powers
coefficient_mean = to_units @ m
coefficient_sd = np.linalg.norm(to_units @ covariance_root, axis=1)
curve_mean = features(predict_at) @ m
curve_variance = np.sum((features(predict_at) @ covariance_root) ** 2)`,
        r: `powers <- 0:${size - 1}
features <- function(x) outer((x - centre) / scale, powers, "^")
# @least-squares
root <- chol(prior_precision)
decomposition <- qr(rbind(sqrt(noise_precision) * features(x), root), tol = 0)
covariance_root <- backsolve(qr.R(decomposition), diag(${size}))
m <- qr.coef(decomposition, c(sqrt(noise_precision) * y, root %*% prior_mean))
# @data-units
to_units <- outer(powers, powers, function(j, k) choose(k, j) * (-centre)^pmax(k - j, 0) / scale^k)
coefficient_mean <- drop(to_units %*% m)
coefficient_sd <- sqrt(rowSums((to_units %*% covariance_root)^2))
curve_mean <- sum(features(predict_at) * m)
curve_variance <- sum((features(predict_at) %*% covariance_root)^2)`,
      },
    ],
    printed: ["m"],
    quantities: [
      {
        id: "coefficient",
        variable: "coefficient",
        family: "gaussian",
        args: ["coefficient_mean[i]", "coefficient_sd[i]"],
      },
      { id: "curve", variable: "curve", family: "gaussian", args: ["curve_mean", "np.sqrt(curve_variance)"] },
      {
        id: "next",
        variable: "y_next",
        family: "gaussian",
        args: ["curve_mean", "np.sqrt(curve_variance + 1 / noise_precision)"],
      },
    ],
    stan: {
      parameters: `vector<offset=prior_mean, multiplier=inv_sqrt(noise_precision)>[${size}] w;`,
      model: `vector[N] fitted = rep_vector(0, N);
for (k in 1:${size}) fitted += w[k] * pow((x - centre) / scale, k - 1);
w ~ multi_normal_prec(prior_mean, prior_precision);
y ~ normal(fitted, inv_sqrt(noise_precision));`,
      generated: `// @data-units
vector[${size}] coefficient = rep_vector(0, ${size});
real curve = 0;
for (k in 1:${size}) {
  for (j in 1:k) coefficient[j] += w[k] * choose(k - 1, j - 1) * pow(-centre, k - j) / pow(scale, k - 1);
  curve += w[k] * pow((predict_at - centre) / scale, k - 1);
}
real y_next = normal_rng(curve, inv_sqrt(noise_precision));`,
    },
  };
}
