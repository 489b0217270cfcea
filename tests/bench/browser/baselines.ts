// The baseline workloads in the browser: d3-contour, PapaParse, or a plain JavaScript loop.

import { contours } from "d3-contour";
import Papa from "papaparse";
import type { Axis, Task } from "../job.ts";
import { createVariationalWorkload, type Model } from "./variational.ts";
import { createWorkload, measurePolyline, subsample, sum, type Workload } from "./workload.ts";

const getSpacing = ([min, max, count]: Axis): number => (max - min) / (count - 1);

function fillGaussianGrid([mx, my]: number[], [[a, b], [, c]]: number[][], x: Axis, y: Axis, out: Float64Array) {
  const logNormalizer = Math.log(Math.sqrt(a * c - b * b) / (2 * Math.PI));
  const left = x[0] - mx;
  const xStep = getSpacing(x);
  const width = x[2];
  for (let row = 0; row < y[2]; row++) {
    const dy = y[0] + row * getSpacing(y) - my;
    const [constant, linear, quadratic] = [logNormalizer - 0.5 * c * dy * dy, b * dy, 0.5 * a];
    for (let i = 0; i < width; i++) {
      const dx = left + i * xStep;
      out[row * width + i] = Math.exp(constant - dx * (linear + quadratic * dx));
    }
  }
  return out;
}

export function createBaselineWorkload(task: Task, columns: Float64Array[], bytes: Uint8Array): Workload {
  switch (task.kind) {
    case "fit":
      return createVariationalWorkload(
        task.model as unknown as Model,
        columns.slice(0, -1),
        columns[columns.length - 1],
      );
    case "grid": {
      const { mean, precision } = task.distribution as { mean: number[]; precision: number[][] };
      const y = task.y as Axis;
      const out = new Float64Array(task.x[2] * y[2]);
      return createWorkload(
        () => fillGaussianGrid(mean, precision, task.x, y, out),
        (values) => subsample(values, task.stride),
      );
    }
    case "contours": {
      const generateContours = contours().size([task.x[2], task.y[2]]).thresholds(task.levels);
      return createWorkload(
        () => generateContours(columns[0] as unknown as number[]),
        (levels) =>
          levels.map(
            ({ coordinates }) =>
              getSpacing(task.x) * sum(coordinates.flat().map((ring) => measurePolyline(ring.flat()))),
          ),
      );
    }
    case "table": {
      // Converting afterwards is faster than PapaParse's own `dynamicTyping`.
      const parseTable = () => {
        const { data } = Papa.parse<string[]>(new TextDecoder().decode(bytes), { delimiter: ",", fastMode: true });
        return data[0].map((_, index) => new Float64Array(data.length - 2).map((_, row) => +data[row + 1][index]));
      };
      return createWorkload(parseTable, (values) => values.map(sum));
    }
    default:
      throw new Error(`${task.kind} has no baseline in the browser`);
  }
}
