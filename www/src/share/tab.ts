// A tab of the Share dialog, and what it may use.

import type { DialogContext } from "./context.ts";
import type { Downloads } from "./downloads.ts";
import type { ImageOptions, StaticImage } from "./images.ts";
import type { Links } from "./links.ts";

export interface TabContext extends DialogContext {
  readonly links: Links;
  readonly downloads: Downloads;
  computeImage(options: ImageOptions): Promise<StaticImage>;
  /** A canvas that is painted, asynchronously, with the scene as `options` would export it. */
  renderPreview(options: ImageOptions): HTMLCanvasElement;
}

export interface Tab {
  render(): unknown;
}
