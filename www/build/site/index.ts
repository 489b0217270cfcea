// Writes the site: the front page, a page for each demo, the guides, and the files that they share in dist/site/.

import { copyFileSync } from "node:fs";
import { build } from "esbuild";
import { FONT, getCssVariables } from "../../src/render/palette.ts";
import { writeDistFile } from "../files.ts";
import { DIST, ESBUILD_OPTIONS } from "../options.ts";
import { renderAnalyzePage } from "./analyze-page.ts";
import { FRONT_DEMO, renderFrontPage } from "./front-page.ts";
import { renderLecturersPage } from "./lecturers-page.ts";
import { writeLessonPage } from "./lesson-page.ts";
import { readLessons, withLesson } from "./lessons.ts";
import { writePreviews } from "./preview.ts";

async function writeSharedFiles(): Promise<void> {
  const light = `:root{${getCssVariables("light")}--sans:${FONT}}`;
  await build({
    ...ESBUILD_OPTIONS,
    format: "iife",
    entryPoints: ["www/src/site/index.ts", "www/src/site/styles/index.css"],
    entryNames: "site",
    outdir: `${DIST}/site`,
    external: ["*.woff2"],
    charset: "utf8",
    footer: { css: `${light}@media screen and (prefers-color-scheme:dark){:root{${getCssVariables("dark")}}}` },
  });
  copyFileSync("www/src/site/icon.svg", `${DIST}/site/icon.svg`);
}

export async function writeSite(): Promise<void> {
  await writeSharedFiles();
  const lessons = readLessons();
  for (const [index, lesson] of lessons.entries())
    withLesson(
      lesson.demo,
      () => lesson,
      (usable) => writeLessonPage(usable, lessons[index - 1], lessons[index + 1]),
    );
  writeDistFile("index.html", renderFrontPage(lessons));
  writeDistFile("analyze/index.html", renderAnalyzePage(lessons));
  writeDistFile("lecturers/index.html", renderLecturersPage(lessons));
  await writePreviews(lessons, FRONT_DEMO);
}
