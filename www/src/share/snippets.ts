// The code that embeds a scene in another page.

import { escapeMarkup } from "../render/svg.ts";
import type { AttributeList } from "./figure-attributes.ts";

/** Otherwise Pandoc's and Quarto's `embed-resources` inline the URL, and the element cannot find its assets. */
const EXTERNAL = 'data-external="1"';
/** The most by which a narrow page's margins are taken to make its column narrower than the viewport. */
const MAX_PAGE_MARGINS = 80;
/** Heights closer than this share one breakpoint. */
const HEIGHT_TOLERANCE = 120;

export interface Measurement {
  width: number;
  height: number;
}

interface Embedding {
  /** The part of a link after `#`. It is empty if `attributes` declare the scene. */
  scene: string;
  attributes: AttributeList;
  /** The figure's height in pixels, in the author's column. */
  height: number;
}

interface IframeEmbedding extends Embedding {
  siteUrl: string;
  title: string;
  /** The figure's heights in narrower columns, widest first and at even intervals. */
  narrowHeights?: Measurement[];
}

/** JSON goes in single quotes, where its own quotes need no escaping. */
export function formatAttribute([name, value]: AttributeList[number]): string {
  if (!value.includes('"')) return value ? `${name}="${escapeMarkup(value)}"` : name;
  return `${name}='${value.split('"').map(escapeMarkup).join('"').replaceAll("'", "&#39;")}'`;
}

/** The URL of the page that shows one figure. Commas stay unescaped, to be readable. */
export function createEmbedUrl(siteUrl: string, attributes: AttributeList, scene: string): string {
  const encode = (value: string): string => encodeURIComponent(value).replaceAll("%2C", ",");
  const query = attributes.map(([name, value]) => (value ? `${name}=${encode(value)}` : name)).join("&");
  return `${siteUrl}embed/?${query}${scene && `#${scene}`}`;
}

/**
 * A `min-height` that steps up as the viewport narrows and the panels stack. A `style` attribute cannot hold media
 * queries, so each step is a steep function of `vw`, capped at its height.
 */
function formatMinHeight(baseHeight: number, measurements: Measurement[]): string {
  const steps: (Measurement & { firstHeight: number })[] = [];
  for (const [index, { width, height }] of measurements.entries()) {
    const last = steps.at(-1);
    if (height <= (last?.height ?? baseHeight)) continue;
    if (last && height <= last.firstHeight + HEIGHT_TOLERANCE) last.height = height;
    // The height may have risen anywhere after the previous measurement.
    else steps.push({ width: measurements[index - 1]?.width ?? width, height, firstHeight: height });
  }
  const terms = steps.map(({ width, height }) => `min(${height}px,(${width + MAX_PAGE_MARGINS}px - 100vw)*999)`);
  return terms.length > 0 ? `;min-height:max(${terms.join()})` : "";
}

export function createIframeSnippet({
  siteUrl,
  scene,
  title,
  attributes,
  height,
  narrowHeights = [],
}: IframeEmbedding): string {
  const src = escapeMarkup(createEmbedUrl(siteUrl, attributes, scene)).replaceAll("&#38;", "&amp;");
  const size = `width="100%" height="${height}" style="border:0${formatMinHeight(height, narrowHeights)}"`;
  return `<iframe src="${src}" title="${escapeMarkup(title)}" ${size} loading="lazy" allow="fullscreen; clipboard-write" ${EXTERNAL}></iframe>`;
}

export function createScriptSnippet({
  scriptUrl,
  scene,
  attributes,
  height,
  customProperties = [],
}: Embedding & { scriptUrl: string; customProperties?: string[] }): string {
  const all: AttributeList = [
    ...attributes,
    ["style", [`--bayescope-height:${height}px`, ...customProperties].join(";")],
  ];
  if (scene) all.push(["scene", scene]);
  return `<script type="module" src="${escapeMarkup(scriptUrl)}" ${EXTERNAL}></script>
<bayescope-demo ${all.map(formatAttribute).join(scene ? " " : "\n  ")}></bayescope-demo>`;
}

/** An image that links to the live scene, for sites that allow no embeds. */
export function createMarkdownSnippet(title: string, fileName: string, link?: string): string {
  const image = `![${title.replace(/[[\]\\*_<]/g, "\\$&")}](${fileName})`;
  return link ? `[${image}](${link.replace(/[()]/g, "\\$&")})` : image;
}
