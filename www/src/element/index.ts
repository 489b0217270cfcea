// Registers `<bayescope-demo>`, unless another copy of this script already has, or there is no DOM.

import type { ColorRole } from "../../generated/engine.js";
import { BayescopeDemo } from "./element.ts";

declare global {
  interface HTMLElementTagNameMap {
    "bayescope-demo": BayescopeDemo;
  }
}

const registry: CustomElementRegistry | undefined = globalThis.customElements;
if (!registry?.get("bayescope-demo")) registry?.define("bayescope-demo", BayescopeDemo);

/** Called by a cached copy of an earlier build. */
export { createController } from "./element-controller.ts";
export type { DataOptions, ParameterValues, TableInput } from "./script-types.ts";
export type { BayescopeDemo };
/** The type of the `highlight` property, and of the `highlight` event's `ink` field. */
export type Ink = ColorRole;
