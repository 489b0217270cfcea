// The workloads of the latent-variable models, through Bayescope's JavaScript API.

import { fit, type HmmModel, type LdaModel, type NmfModel, type PpcaModel, type TensorModel } from "bayescope";
import type { LatentTask } from "../job.ts";
import { createWorkload, sum, type Workload } from "./workload.ts";

type LatentModel = HmmModel | LdaModel | NmfModel | PpcaModel | TensorModel;

function startRun({ model, algorithm }: LatentTask, columns: Float64Array[]) {
  return fit(model as unknown as LatentModel, columns, { algorithm, seed: 1 });
}

function computeOutput(run: ReturnType<typeof startRun>, rowCount: number): number[] {
  const state = run.state();
  if ("noise" in state) return [state.noise.shape / state.noise.rate];
  if ("topics" in state) return [(state.elbo ?? state.logJoint ?? NaN) / rowCount];
  if ("basis" in state) return [sum(state.reconstruction.map((column) => sum(column.map((value) => value * value))))];
  return state.components.map((component) => ("mean" in component ? component.mean[0] : NaN)).sort((a, b) => a - b);
}

export function createLatentWorkload(task: LatentTask, columns: Float64Array[]): Workload {
  if (task.wholeFitIterationCount === undefined) {
    const run = startRun(task, columns);
    return { run: () => run.step(), getOutput: () => computeOutput(run, columns[0].length), free: () => run.free() };
  }
  const fitWhole = () => {
    const run = startRun(task, columns);
    run.step(task.wholeFitIterationCount);
    const output = computeOutput(run, columns[0].length);
    run.free();
    return output;
  };
  return createWorkload(fitWhole, (output) => output);
}
