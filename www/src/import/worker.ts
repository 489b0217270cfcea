// The table parser's worker. Its first message is the compiled module, and its second is its only job.

import { runJob } from "./job.ts";

self.onmessage = ({ data: module }) => {
  self.onmessage = async ({ data: job }) => {
    const result = await runJob(module, job, (fraction) => postMessage(fraction));
    const arrays = [...(result.dataset?.columns ?? []), ...Object.values(result.records ?? {})];
    postMessage(result, { transfer: arrays.filter(ArrayBuffer.isView).map(({ buffer }) => buffer) });
  };
  postMessage("ready");
};
