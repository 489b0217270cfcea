// Recognizes an out-of-memory failure, which WebAssembly reports as an ordinary trap.

/**
 * Whether `error` is a failed allocation, either in JavaScript or in the instance with these `exports`.
 * The build adds the exported global `outOfMemory` to every module (crates/xtask/src/allocation.rs).
 */
export function isOutOfMemory(error: unknown, exports?: object): boolean {
  if ((exports as { outOfMemory?: WebAssembly.Global } | undefined)?.outOfMemory?.value) return true;
  // JavaScript has no error type for this. These are the messages of V8, SpiderMonkey and JavaScriptCore.
  return /out of memory|allocation failed|(cannot|could not) allocate/i.test(String(error));
}
