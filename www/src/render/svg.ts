// The surface that writes SVG. It needs no DOM.

import { FONT } from "./palette.ts";
import type { Box, PathBuilder, PathStyle, Surface, TextSpan, TextStyle } from "./surface.ts";

/** What differs between a browser and the build. */
export interface SvgTools {
  measure: Surface["measure"];
  /** The pixels as a `data:` URL. */
  encode(rgba: Uint8Array<ArrayBuffer>, columns: number): string;
  /** Decimal places of a pixel. */
  digits: number;
}

/** Safe as the text or an attribute of XML and of HTML. XML has no way to write control characters. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[^\t\n -\ufffd]/g, "").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

type Attributes = Record<string, string | number | false | undefined>;

const formatAttributes = (attributes: Attributes): string =>
  Object.entries(attributes)
    .map(([name, value]) => (value === undefined || value === false ? "" : ` ${name}="${value}"`))
    .join("");

const formatOpacity = (opacity: number): number | false => opacity < 1 && Number(opacity.toFixed(3));

export class SvgSurface implements Surface {
  readonly measure: Surface["measure"];
  readonly #tools: SvgTools;
  readonly #parts: string[] = [];
  /** The attributes of the group that is open: thousands of dots share one. */
  #group = "";

  constructor(tools: SvgTools) {
    this.#tools = tools;
    this.measure = tools.measure;
  }

  /** The whole document, with the background color `paper` if that is defined. */
  finish(
    width: number,
    height: number,
    metadata: { title: string; language: string; paper?: string; font?: string },
  ): string {
    this.#switchGroup({});
    const root = formatAttributes({
      xmlns: "http://www.w3.org/2000/svg",
      "xmlns:xlink": "http://www.w3.org/1999/xlink",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "xml:lang": metadata.language,
      "xml:space": "preserve",
      "font-family": escapeMarkup((metadata.font ?? FONT).replaceAll('"', "'")),
      "fill-rule": "evenodd",
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    });
    const paper = metadata.paper ? `<rect${formatAttributes({ width, height, fill: metadata.paper })}/>` : "";
    return `<svg${root}><title>${escapeMarkup(metadata.title)}</title>${paper}${this.#parts.join("")}</svg>\n`;
  }

  draw({ color, opacity, width, dash, buttCap }: PathStyle, trace: (path: PathBuilder) => void): void {
    const round = this.#round;
    let d = "";
    trace({
      moveTo: (x, y) => (d += `M${round(x)} ${round(y)}`),
      lineTo: (x, y) => (d += `L${round(x)} ${round(y)}`),
      rect: (x, y, rectWidth, rectHeight) =>
        (d += `M${round(x)} ${round(y)}h${round(rectWidth)}v${round(rectHeight)}h${round(-rectWidth)}z`),
      arc: (x, y, radius) => {
        const r = round(radius);
        d += `M${round(x - r)} ${round(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
      },
    });
    if (!d) return;
    const dashes = dash?.map(round).join(" ");
    this.#switchGroup(
      width
        ? {
            fill: "none",
            stroke: color,
            "stroke-opacity": formatOpacity(opacity),
            "stroke-width": round(width),
            "stroke-dasharray": dashes,
            "stroke-linecap": buttCap && "butt",
          }
        : { fill: color, "fill-opacity": formatOpacity(opacity) },
    );
    this.#parts.push(`<path d="${d}"/>`);
  }

  /** The viewer's font may differ from the one measured, so the viewer spaces and anchors the spans. */
  text(spans: TextSpan[], x: number, y: number, { color, opacity, size, halo }: TextStyle, anchor: number): void {
    const round = this.#round;
    let baselineOffset = spans[0]?.baselineOffset ?? 0;
    const position = formatAttributes({
      x: round(x),
      y: round(y + baselineOffset),
      "text-anchor": anchor > 0 && (anchor < 1 ? "middle" : "end"),
    });
    let content = "";
    for (const span of spans.filter(({ text }) => text)) {
      const attributes = formatAttributes({
        dy: round(span.baselineOffset - baselineOffset) || false,
        "font-size": span.size !== size && span.size,
      });
      content += attributes ? `<tspan${attributes}>${escapeMarkup(span.text)}</tspan>` : escapeMarkup(span.text);
      baselineOffset = span.baselineOffset;
    }
    if (!content) return;
    const haloAttributes = {
      stroke: halo,
      "stroke-opacity": formatOpacity(0.85 * opacity),
      "stroke-width": round(size / 3.5),
    };
    this.#switchGroup({
      fill: color,
      "fill-opacity": formatOpacity(opacity),
      "font-size": size,
      ...(halo && { ...haloAttributes, "paint-order": "stroke" }),
    });
    this.#parts.push(`<text${position}>${content}</text>`);
  }

  image(rgba: Uint8Array<ArrayBuffer>, columns: number, box: Box, opacity: number): void {
    if (rgba.length === 0) return;
    this.#switchGroup({ opacity: formatOpacity(opacity), "image-rendering": "pixelated" });
    const source = { preserveAspectRatio: "none", "xlink:href": this.#tools.encode(rgba, columns) };
    this.#parts.push(`<image${formatAttributes({ ...this.#toRectAttributes(box), ...source })}/>`);
  }

  clip(box: Box, paint: () => void): void {
    const rect = this.#toRectAttributes(box);
    // Named by its shape, so that images placed in one page cannot clash.
    const id = `clip-${Object.values(rect).join("-")}`;
    this.#switchGroup({});
    this.#parts.push(`<clipPath id="${id}"><rect${formatAttributes(rect)}/></clipPath><g clip-path="url(#${id})">`);
    paint();
    this.#switchGroup({});
    this.#parts.push("</g>");
  }

  readonly #round = (length: number): number => Number(length.toFixed(this.#tools.digits));

  #toRectAttributes({ left, top, width, height }: Box): Attributes {
    const round = this.#round;
    return { x: round(left), y: round(top), width: round(width), height: round(height) };
  }

  #switchGroup(attributes: Attributes): void {
    const group = formatAttributes(attributes);
    if (group === this.#group) return;
    this.#parts.push(this.#group && "</g>", group && `<g${group}>`);
    this.#group = group;
  }
}
