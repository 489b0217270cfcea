// Shrinks the WebAssembly files that its arguments name, in place, with Binaryen.
//
// Binaryen is itself WebAssembly. One process for several files is nearly twice as fast as `wasm-opt` for each.

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import binaryen from "binaryen";

const { Features } = binaryen;
const FEATURES =
  Features.SIMD128 |
  Features.BulkMemory |
  Features.BulkMemoryOpt |
  Features.CallIndirectOverlong |
  Features.Multivalue |
  Features.MutableGlobals |
  Features.NontrappingFPToInt |
  Features.ReferenceTypes |
  Features.SignExt;
/** LLVM has optimized the code, so one round after inlining gives the gzipped size of `-Oz` in a third of its time. */
const PASSES = `strip-debug strip-producers strip-target-features
  remove-unused-module-elements memory-packing dce vacuum dae inlining
  dce remove-unused-names remove-unused-brs optimize-instructions optimize-added-constants-propagate
  coalesce-locals simplify-locals vacuum reorder-locals coalesce-locals reorder-locals
  code-folding merge-blocks remove-unused-brs remove-unused-names rse vacuum
  duplicate-function-elimination remove-unused-module-elements`.split(/\s+/);

// Address 0 is the far end of the stack, so nothing near it is in use.
binaryen.setLowMemoryUnused(true);
binaryen.setZeroFilledMemory(true);
binaryen.setGenerateStackIR(true);
binaryen.setOptimizeStackIR(true);
// Many medium-sized functions compress better than a few huge ones.
binaryen.setOneCallerInlineMaxSize(40);

for (const path of process.argv.slice(2)) {
  // Every embed downloads an engine, so there the passes favor size over speed.
  const isEngine = basename(path) === "engine_bg.wasm";
  binaryen.setOptimizeLevel(isEngine ? 2 : 3);
  binaryen.setShrinkLevel(isEngine ? 2 : 0);
  const module = binaryen.readBinary(readFileSync(path));
  module.setFeatures(FEATURES);
  module.runPasses(PASSES);
  writeFileSync(path, module.emitBinary());
  module.dispose();
}
