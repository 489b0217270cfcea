// Runs the latent-variable models' reference cases against the built package.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { fit, init } from "../../dist/bayescope.js";

before(() => init());

/** The ELBO is checked after each of this many iterations, and then after the last. */
const CHECKED_ITERATIONS = 100;
const BURN_IN = 500;

const sum = (values) => values.reduce((total, value) => total + value, 0);

function assertWithin(actual, expected, maxError, label) {
  assert.ok(Math.abs(actual - expected) <= maxError, `${label} is ${actual}, not ${expected}`);
}

/** Numbers, vectors and arrays of columns are compared relative to their largest expected entry. */
function assertMatches(actual, expected, tolerance, label) {
  const leaves = [expected].flat(2);
  if (typeof expected === "string") return assert.equal(actual, expected, label);
  if (leaves.every((leaf) => typeof leaf === "number")) {
    const [actualLeaves, maxError] = [[actual].flat(2), tolerance * Math.max(...leaves.map(Math.abs))];
    assert.equal(actualLeaves.length, leaves.length, `the size of ${label}`);
    for (const [index, leaf] of leaves.entries())
      assertWithin(actualLeaves[index], leaf, maxError, `${label}[${index}]`);
    return;
  }
  for (const [key, item] of Object.entries(expected)) assertMatches(actual[key], item, tolerance, `${label}.${key}`);
}

/** The run with the highest final ELBO among the case's seeds. No ELBO may fall on the way. */
function fitBestRun({ model, data, algorithm, seeds, steps }) {
  const columns = data.map((column) => column.map((value) => value ?? Number.NaN));
  const runs = seeds.map((seed) => {
    const run = fit(model, columns, { algorithm, seed });
    for (let { iteration, elbo } = run.state(); iteration < steps; ) {
      const previousElbo = elbo;
      run.step(iteration < CHECKED_ITERATIONS ? 1 : steps - iteration);
      ({ iteration, elbo } = run.state());
      assert.ok(
        elbo >= previousElbo - 1e-9 * Math.abs(elbo),
        `seed ${seed}: ELBO fell from ${previousElbo} to ${elbo}`,
      );
    }
    return run;
  });
  return runs.reduce((best, run) => (run.state().elbo > best.state().elbo ? run : best));
}

const computeCentroid = (weights) => sum(weights.map((weight, index) => weight * index)) / sum(weights);

/** Functions that put components in increasing order of `keys`. */
function createReordering(keys) {
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  const reorder = (items) => order.map((index) => items[index]);
  return {
    reorder,
    reorderDirichlet: ({ family, alpha }) => ({ family, alpha: reorder(alpha) }),
    relabel: (label) => order.indexOf(label),
  };
}

function describeHmm(run) {
  const { components, initial, transitions } = run.state();
  const keys = components.map(({ mean, shape, rate }) => (mean ? mean[0] : shape / rate));
  const { reorder, reorderDirichlet } = createReordering(keys);
  return {
    components: reorder(components),
    initial: reorderDirichlet(initial),
    transitions: reorder(transitions).map(reorderDirichlet),
    probabilities: reorder(run.probabilities()).map((column) => [...column]),
  };
}

/** For each kind, a description of a run that does not depend on the order or rotation of its components. */
const DESCRIBERS = {
  "poisson-hmm": describeHmm,
  "gaussian-hmm": describeHmm,
  ppca(run) {
    const { latent, ...state } = run.state();
    return { ...state, latentNorms: latent[0].map((_, row) => Math.hypot(...latent.map((column) => column[row]))) };
  },
  nmf(run) {
    const { basis, activations, reconstruction } = run.state();
    const { reorder } = createReordering(basis.map(computeCentroid));
    return { basis: reorder(basis), activations: reorder(activations), reconstruction };
  },
  lda(run) {
    const { topics, documents, labels } = run.state();
    const { reorder, reorderDirichlet, relabel } = createReordering(topics.map(({ alpha }) => computeCentroid(alpha)));
    return { topics: reorder(topics), documents: documents.map(reorderDirichlet), labels: labels.map(relabel) };
  },
};

const CALLS = {
  latentOptimum(reference) {
    const run = fitBestRun(reference);
    assertMatches(run.state().elbo, reference.elbo, reference.elboTolerance, "elbo");
    const description = DESCRIBERS[reference.model.kind](run);
    assertMatches(description, reference.expect, reference.tolerance, "state");
    for (const [row, label] of reference.labels ?? []) assert.equal(description.labels[row], label, `labels[${row}]`);
  },

  latentBound(reference) {
    const { elbo } = fitBestRun(reference).state();
    assert.ok(elbo <= reference.maximumElbo, `elbo is ${elbo}, above ${reference.maximumElbo}`);
  },

  latentPrediction(reference) {
    const { indices, values } = reference.heldOut;
    const predictions = fitBestRun(reference).predict(indices);
    const rmse = Math.sqrt(sum(values.map((value, row) => (value - predictions[row]) ** 2)) / values.length);
    assert.ok(rmse <= reference.maximumRmse, `the held-out RMSE is ${rmse}, above ${reference.maximumRmse}`);
  },

  collapsedLda({ model, data, sweeps, together, logJoint, tolerance }) {
    const run = fit(model, data, { algorithm: "collapsed-gibbs", seed: 1 });
    const counts = together.map((row) => row.map(() => 0));
    run.step(BURN_IN);
    for (let sweep = 0; sweep < sweeps; sweep++) {
      run.step();
      const state = run.state();
      const assignmentIndex = state.labels.reduce((index, label) => index * model.topicCount + label, 0);
      assertWithin(state.logJoint, logJoint[assignmentIndex], 1e-8, "logJoint");
      for (const [i, row] of counts.entries()) {
        for (const j of row.keys()) row[j] += state.labels[i] === state.labels[j];
      }
    }
    const frequencies = counts.map((row) => row.map((count) => count / sweeps));
    assertMatches(frequencies, together, tolerance, "together");
  },
};

for (const reference of JSON.parse(
  readFileSync(new URL("../fixtures/cases/latent/cases.json", import.meta.url), "utf8"),
)) {
  test(reference.name, () => CALLS[reference.call](reference));
}
