// The attributes and custom properties that reproduce how an author has configured a figure.

import { DEFERRED_VIEW_ATTRIBUTES, readAttributes, VIEW_ATTRIBUTES } from "../element/attributes.ts";
import type { ChunkHost } from "../element/host.ts";
import { getPalette } from "../render/palette.ts";

/** An empty value is a Boolean attribute. */
export type AttributeList = [name: string, value: string][];

/** The view attributes that the figure has. A figure that shows all its controls and panels has none. */
export function listViewAttributes({ element }: ChunkHost, names = VIEW_ATTRIBUTES): AttributeList {
  const isDefault = ([name, value]: AttributeList[number]): boolean =>
    !value || (name === "controls" && /(^|[\s,])all([\s,]|$)/.test(value));
  const attributes = readAttributes(element);
  return names
    .map((name): AttributeList[number] => [name, attributes[name] ?? ""])
    .filter((entry) => !isDefault(entry));
}

/** The view attributes beside `panels` and `controls`, which the dialog lets the user choose. */
export const listTextAttributes = (host: ChunkHost): AttributeList =>
  listViewAttributes(host, ["heading", ...DEFERRED_VIEW_ATTRIBUTES]);

/** CSS declarations of the colors and the font that differ from the theme's. */
export function listCustomProperties({ palette, theme }: ChunkHost): string[] {
  const [actual, defaults] = [palette, getPalette(theme)].map(({ colors, clusters, font }) => [
    ...Object.entries({ ...colors, font }),
    ...clusters.map((color, index) => [`cluster-${index + 1}`, color]),
  ]);
  return actual
    .filter(([, value], index) => value !== defaults[index][1])
    .map(([name, value]) => `--bayescope-${name}:${value}`);
}
