// Splitting a module by regions, and joining it again with patches.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Splitter } from "../../www/build/split/splitter.ts";
import { applyPatch, replaceBodies } from "../../www/src/engine/code-section.ts";
import { engines } from "../support/engine.mjs";

const [engine] = engines;
// The linker pads lengths, so the reference is the engine with minimal ones.
const module = replaceBodies(readFileSync(engine.path), (body) => body);
const splitter = new Splitter(module, 64);

let instanceCount = 0;

async function instantiate(bytes) {
  const { initSync, Session } = await import(`${new URL("engine.js", engine.path)}?${instanceCount++}`);
  const { memory } = initSync({ module: bytes });
  return { memory, session: Session.open(engine.demos[0].id) };
}

const profiled = await instantiate(splitter.instrumentModule());
const copyCoverage = () => new Uint8Array(profiled.memory.buffer, 0, splitter.regionCount).slice();
const expectedFrame = profiled.session.frame(1);
const frameCoverage = copyCoverage();
const expectedResults = profiled.session.results(1);
const resultsCoverage = copyCoverage();
const primary = splitter.createModule(frameCoverage);

test("a primary module runs what was profiled, and traps on the rest until it is patched", async () => {
  assert.ok(primary.length < module.length);
  const { session } = await instantiate(primary);
  assert.deepEqual(session.frame(1), expectedFrame);
  assert.throws(() => session.results(1), WebAssembly.RuntimeError);
  // The finalizer would call missing code.
  session.__destroy_into_raw();

  const patched = await instantiate(applyPatch(primary, splitter.createPatch(frameCoverage, resultsCoverage)));
  patched.session.frame(1);
  assert.deepEqual(patched.session.results(1), expectedResults);
  patched.session.__destroy_into_raw();
});

test("successive patches restore the original bytes", () => {
  const maxCodeLength = splitter.measureCode(resultsCoverage) + 5000;
  const extended = splitter.addUntakenBranches(resultsCoverage, maxCodeLength);
  const codeLength = splitter.measureCode(extended);
  assert.ok(codeLength > maxCodeLength - 5000 && codeLength <= maxCodeLength);
  const patched = applyPatch(primary, splitter.createPatch(frameCoverage, extended));
  assert.ok(Buffer.from(patched).equals(splitter.createModule(extended)));
  const complete = extended.map(() => 1);
  assert.ok(Buffer.from(applyPatch(patched, splitter.createPatch(extended, complete))).equals(module));
});
