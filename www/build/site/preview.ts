// The image that chat programs and social sites show for a link to each page.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { COLORS } from "../../src/render/palette.ts";
import { SvgSurface } from "../../src/render/svg.ts";
import { DIST } from "../options.ts";
import { svgTools } from "../static-image.ts";
import { drawsImages, getPrimaryPanels, paintMarksOnly } from "./images.ts";
import type { Lesson } from "./lessons.ts";
import { getMessage, NAME } from "./messages.ts";
import { withScene } from "./scenes.ts";
import { readSerifFont } from "./serif-font.ts";

export const PREVIEW_SIZE = { width: 1200, height: 630 };

/** It is drawn at two thirds of its size, so that lines stay bold when the preview is shown small. */
const WIDTH = 800;
const HEIGHT = 420;
const MARGIN = 36;
const GAP = 22;
const TOP = 132;

function drawPreview({ demo, definition }: Lesson, label: string, title: string): string {
  const surface = new SvgSurface(svgTools);
  const drawLine = (text: string, y: number, size: number, color: string): void =>
    surface.text([{ text, size, baselineOffset: 0 }], MARGIN, y, { color, opacity: 1, size }, 0);
  drawLine(label, 52, 19, COLORS.light.posterior);
  drawLine(title, 98, Math.min(38, (1.9 * (WIDTH - 2 * MARGIN)) / title.length), COLORS.light.text);
  withScene(demo, definition.cover, (session, step) => {
    const panels = getPrimaryPanels(session.frame(step)).slice(0, 3);
    const pitch = (WIDTH - 2 * MARGIN + GAP) / panels.length;
    panels.forEach(({ id }, index) => {
      const box = { left: MARGIN + index * pitch, top: TOP, width: pitch - GAP, height: HEIGHT - TOP - MARGIN };
      paintMarksOnly(surface, session, step, id, box);
      surface.draw({ color: COLORS.light.border, opacity: 1, width: 1 }, (path) =>
        path.rect(box.left, TOP, box.width, box.height),
      );
    });
  });
  return surface.finish(WIDTH, HEIGHT, { title, language: "en", paper: COLORS.light.paper });
}

export async function writePreviews(lessons: Lesson[], frontDemo: string): Promise<void> {
  await initWasm(readFileSync(fileURLToPath(import.meta.resolve("@resvg/resvg-wasm/index_bg.wasm"))));
  const font = { fontBuffers: [readSerifFont(600)] };
  const writePng = (directory: string, svg: string): void => {
    const image = new Resvg(svg, { font, fitTo: { mode: "width", value: PREVIEW_SIZE.width } });
    writeFileSync(`${directory}/preview.png`, image.render().asPng());
  };
  for (const lesson of lessons.filter(({ demo }) => drawsImages(demo))) {
    writePng(
      `${DIST}/${lesson.demo}`,
      drawPreview(lesson, `${NAME} · ${getMessage("title", "en", lesson.demo)}`, lesson.prose.en.question),
    );
    if (lesson.demo === frontDemo) writePng(DIST, drawPreview(lesson, NAME, getMessage("front.title", "en")));
  }
}
