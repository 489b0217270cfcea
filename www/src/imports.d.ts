// Imports that the build turns into strings.

declare module "*.css" {
  const css: string;
  export default css;
}

/** A module with its imports, bundled as a classic script for a worker. */
declare module "*?script" {
  const source: string;
  export default source;
}

/** wasm-bindgen's JavaScript for a module, as a function that creates a copy for one instance. */
declare module "*/engine.js?instance" {
  export default function (): Pick<typeof import("../generated/engine.js"), "initSync" | "Session">;
}

declare module "*/numbers.js?instance" {
  export default function (): typeof import("../generated/numbers.js");
}

declare module "*/table.js?instance" {
  export default function (): typeof import("../generated/table.js");
}
