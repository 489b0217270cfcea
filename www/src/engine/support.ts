// Tells whether this JavaScript runtime can run the project's WebAssembly modules.

/** A module with one type, `(v128) -> ()`, which validates only with SIMD support. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0];

export const supportsWebAssembly = (): boolean => Boolean(globalThis.WebAssembly?.validate(new Uint8Array(SIMD_PROBE)));
