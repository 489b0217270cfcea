// The deferred chunk: the parts of a figure that its first frame does not need. It implements `DeferredViews`.

export { applyViewOptions } from "../../render/view-options.ts";
export { createEditors } from "../editors/index.ts";
export { renderDetails } from "./details.ts";
export { renderObserver } from "./observer.ts";
export { renderOverlay } from "./overlay.ts";
export { startPresentation } from "./presentation.ts";
// The share chunk imports this from here, so that the bundler keeps this chunk in one file.
export { getScriptLanguages } from "./script-languages.ts";
export { default as styles } from "./styles/index.css";
