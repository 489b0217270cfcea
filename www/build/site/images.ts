// The site's images, which the engine draws: thumbnails, and the stills that a figure shows until it opens.

import type { Frame, Panel, Session } from "../../generated/engine.js";
import { parseViewOptions } from "../../src/element/view-attributes.ts";
import type { Language } from "../../src/i18n/texts.ts";
import { paintMark } from "../../src/render/marks.ts";
import { CLUSTERS, COLORS, getEngineColors } from "../../src/render/palette.ts";
import { BASE_FONT_SIZE } from "../../src/render/render-options.ts";
import { createPlot } from "../../src/render/scale.ts";
import type { Box } from "../../src/render/surface.ts";
import { SvgSurface } from "../../src/render/svg.ts";
import type { ViewAttributes } from "../../src/site/scene-change.ts";
import { writeDistFile } from "../files.ts";
import { isQuickBuild } from "../options.ts";
import { drawStaticImage, readTexts, svgTools } from "../static-image.ts";
import { type Breakpoint, splitList } from "./figure-size.ts";
import type { FigureDefinition } from "./lesson-definition.ts";
import { isSelected } from "./lessons.ts";
import { escapeHtml } from "./markdown.ts";
import { renderBilingual } from "./messages.ts";
import { withScene } from "./scenes.ts";

/** A quick build leaves the images out, unless it is also given `--pictures`. */
export const drawsImages = (demo: string): boolean =>
  isSelected(demo) && (!isQuickBuild || process.argv.includes("--pictures"));

const THUMBNAIL = { width: 330, height: 220 };
const INSET = 10;
/** The viewport width from which styles/figures.css reserves `--wide-height`. */
const WIDE_MEDIA = "(min-width: 720px)";

export const getPrimaryPanels = ({ panels }: Frame): Panel[] => panels.filter(({ kind }) => kind !== "minor");

/** Paints a panel's marks over `box`, without axes or text. The empty id is the first panel. */
export function paintMarksOnly(surface: SvgSurface, session: Session, step: number, id: string, box: Box): void {
  const renderOptions = {
    texts: readTexts(session.metadata().demo, "en"),
    theme: "light" as const,
    fontSize: BASE_FONT_SIZE,
  };
  session.setColors(getEngineColors("light"));
  session.resize([id], Float64Array.of(box.width, box.height), 1);
  const { panels } = session.frame(step);
  const panel = id ? panels.find((panel) => panel.id === id) : panels[0];
  if (!panel) throw new Error(`The frame has no panel "${id}"`);
  surface.clip(box, () => {
    for (const mark of panel.marks) paintMark(surface, mark, createPlot(box, panel), renderOptions);
  });
}

/** Pairs of a light color and the dark color that replaces it. */
const DARK_COLORS = Object.values({ ...COLORS.light, ...CLUSTERS.light }).map((light, index) => [
  light,
  Object.values({ ...COLORS.dark, ...CLUSTERS.dark })[index],
]);

/** Writes a light image with a style sheet that recolors it in dark mode, so that one file serves both themes. */
function writeThemedImage(path: string, svg: string): void {
  const rules = DARK_COLORS.flatMap(([light, dark]) =>
    ["fill", "stroke"]
      .filter((property) => svg.includes(`${property}="${light}"`))
      .map((property) => `[${property}="${light}"]{${property}:${dark}}`),
  );
  writeDistFile(
    path,
    svg.replace("</title>", `</title><style>@media (prefers-color-scheme:dark){${rules.join("")}}</style>`),
  );
}

/** The first of `cover.panels`, for the front page. */
export function renderThumbnail(demo: string, cover: FigureDefinition): string {
  if (!drawsImages(demo)) return "";
  const { width, height } = THUMBNAIL;
  const box = { left: INSET, top: INSET, width: width - 2 * INSET, height: height - 2 * INSET };
  const surface = new SvgSurface(svgTools);
  withScene(demo, cover, (session, step) =>
    paintMarksOnly(surface, session, step, splitList(cover.panels)[0] ?? "", box),
  );
  writeThemedImage(
    `${demo}/cover.svg`,
    surface.finish(width, height, { title: demo, language: "en", paper: COLORS.light.paper }),
  );
  return `<img src="${demo}/cover.svg" width="${width}" height="${height}" loading="lazy" alt="">`;
}

interface StillOptions {
  /** The page's directory in dist/. */
  directory: string;
  name: string;
  views: Record<Language, ViewAttributes>;
  sizes: Record<Breakpoint, { width: number; height?: number }>;
  /** An eager image downloads beside the style sheet, where a lazy one waits for the layout. */
  loading?: "eager" | "lazy";
}

/** A `<picture>` of a figure's panels for each language. */
export function renderStill(
  demo: string,
  figure: FigureDefinition,
  { directory, name, views, sizes, loading = "lazy" }: StillOptions,
): string {
  if (!drawsImages(demo)) return "";
  return withScene(demo, figure, (session, step) => {
    const frame = session.frame(step);
    const panels = figure.panels
      ? frame.panels.filter(({ id }) => splitList(figure.panels).includes(id))
      : getPrimaryPanels(frame);
    return renderBilingual((language) => {
      const view = parseViewOptions(views[language]);
      const hasCaptions = !splitList(figure.hide).includes("captions");
      const writeImage = (breakpoint: Breakpoint, attribute: string): string => {
        const file = `still-${name}.${breakpoint}.${language}.svg`;
        const svg = drawStaticImage(session, {
          view,
          ...sizes[breakpoint],
          step,
          language,
          theme: "light",
          panels: panels.map(({ id }) => id),
          textParts: hasCaptions ? ["titles", "legends", "captions"] : ["titles", "legends"],
        });
        writeThemedImage(directory + file, svg);
        return `${attribute}="${file}" ${/width="\d+" height="\d+"/.exec(svg)}`;
      };
      const texts = readTexts(session.metadata().demo, language);
      const alt = panels.map(({ title, caption }) =>
        hasCaptions ? `${texts.format(title)}: ${texts.format(caption)}` : texts.format(title),
      );
      return `<picture><source media="${WIDE_MEDIA}" ${writeImage("wide", "srcset")}><img ${writeImage("narrow", "src")} loading="${loading}" alt="${escapeHtml(alt.join(" "))}"></picture>`;
    });
  });
}
