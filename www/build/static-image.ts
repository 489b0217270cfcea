// Draws a scene as SVG with no browser. It runs after `writeTexts`.

import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import type { Session } from "../generated/engine.js";
import { type Language, type StringTable, Texts } from "../src/i18n/texts.ts";
import { paintFigure } from "../src/render/figure.ts";
import { computeLayout, computeViewport, type FigureLayoutOptions } from "../src/render/layout.ts";
import { COLORS, getEngineColors, type Theme } from "../src/render/palette.ts";
import { BASE_FONT_SIZE } from "../src/render/render-options.ts";
import { SvgSurface, type SvgTools } from "../src/render/svg.ts";
import { DIST } from "./options.ts";

interface StaticImageOptions extends FigureLayoutOptions {
  language: Language;
  theme: Theme;
  /** Unset, the last. */
  step?: number;
}

/** In ems, a little above those of common sans-serif fonts. The first class that matches counts. */
const WIDTHS: [RegExp, number][] = [
  [/\p{M}/u, 0],
  [/[\u3000-\uffef]/, 1],
  [/[\sijl.,:;'’|]/, 0.28],
  [/[frt()[\]/⁻⁰¹²³⁴-⁹-]/, 0.38],
  [/[mwMW%…]/, 0.88],
  [/[\p{Lu}=+−×≈]/u, 0.7],
];

export const svgTools: SvgTools = {
  digits: 1,
  measure: (text, size) =>
    size *
    [...text].reduce((sum, character) => sum + (WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 0.59), 0),
  encode(rgba, columns) {
    const png = Object.assign(new PNG({ width: columns, height: rgba.length / 4 / columns }), {
      data: Buffer.from(rgba),
    });
    return `data:image/png;base64,${PNG.sync.write(png).toString("base64")}`;
  },
};

export function readTexts(demo: string, language: Language): Texts {
  const readTable = (table: string): StringTable =>
    JSON.parse(readFileSync(`${DIST}/texts/${table}.${language}.json`, "utf8"));
  return new Texts(language, [demo, `${demo}.deferred`].map(readTable));
}

export function drawStaticImage(session: Session, options: StaticImageOptions): string {
  const { language, theme } = options;
  const metadata = session.metadata();
  const { demo, stepCount } = metadata;
  session.hide(options.view?.hide ?? []);
  const step = options.step ?? stepCount;
  const renderOptions = { texts: readTexts(demo, language), theme, fontSize: BASE_FONT_SIZE };
  const surface = new SvgSurface(svgTools);
  const unsizedFrame = session.frame(step);
  const layout = computeLayout(surface, [unsizedFrame], { ...options, metadata }, renderOptions);
  session.setColors(getEngineColors(theme));
  session.resize(...computeViewport(layout, unsizedFrame, renderOptions), 1);
  paintFigure(surface, session.frame(step), layout, renderOptions, step / (stepCount || 1));
  const paper = COLORS[theme].paper;
  return surface.finish(layout.width, layout.height, { title: renderOptions.texts.format("title"), language, paper });
}
