// Builds one lesson and takes screenshots of its page at 390 and 1,280 px, in slices that are readable at full size.
//
//   node tests/support/preview-lesson.mjs DEMO OUTPUT_DIRECTORY [OPTION…]
//
// DEMO may also be `front`, or the directory of another page, such as `lecturers`. The options are ja, dark, phone or
// desktop (one width only), open (unfolds hints, answers and derivations, which also reveals the figures), stills (blocks
// the engine), workbench (includes it) and no-build. It prints the page's errors and every layout fault that it finds.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { launchChromium } from "./browsers.mjs";
import { findFigureFaults, findOverflows, openSmallFigures } from "./lesson-page.mjs";
import { resolveRepositoryPath, startServer } from "./server.mjs";

const [demo, outputDirectory, ...options] = process.argv.slice(2);
/** Each image holds `columnCount` consecutive slices of the page, side by side. */
const SCREENS = [
  { name: "phone", viewport: { width: 390, height: 720 }, clipWidth: 390, columnCount: 4 },
  { name: "desktop", viewport: { width: 1280, height: 900 }, clipWidth: 820, columnCount: 2 },
];
const SLICE_HEIGHT = 1500;
const GAP = 16;

function writeSlices(image, name, columnCount) {
  const sliceCount = Math.ceil(image.height / SLICE_HEIGHT);
  for (let first = 0; first < sliceCount; first += columnCount) {
    const count = Math.min(columnCount, sliceCount - first);
    const sheet = new PNG({ width: count * (image.width + GAP) - GAP, height: SLICE_HEIGHT });
    sheet.data.fill(128);
    for (let column = 0; column < count; column++) {
      const top = (first + column) * SLICE_HEIGHT;
      const height = Math.min(SLICE_HEIGHT, image.height - top);
      PNG.bitblt(image, sheet, 0, top, image.width, height, column * (image.width + GAP), 0);
    }
    const path = `${outputDirectory}/${demo}-${name}-${first / columnCount + 1}.png`;
    writeFileSync(path, PNG.sync.write(sheet, { deflateLevel: 1, filterType: 0 }));
    console.log(path);
  }
}

if (!options.includes("no-build")) {
  const lessons = demo === "front" ? [] : [`--lessons=${demo}`];
  const pictures = demo === "front" || options.includes("stills") ? ["--pictures"] : [];
  const command = ["--import", "tsx", "www/build/bundle.ts", "--quick", ...lessons, ...pictures];
  const { status } = spawnSync(process.execPath, command, { cwd: resolveRepositoryPath(""), stdio: "inherit" });
  if (status !== 0) process.exit(1);
}
if (!existsSync(resolveRepositoryPath("dist/element.js"))) throw new Error("dist/ is incomplete: build it first");
mkdirSync(outputDirectory, { recursive: true });
const [server, browser] = await Promise.all([startServer({ withProse: true }), launchChromium()]);
try {
  const page = await browser.newPage({
    colorScheme: options.includes("dark") ? "dark" : "light",
    locale: options.includes("ja") ? "ja" : "en",
    reducedMotion: "reduce",
  });
  page.on("pageerror", (error) => console.log(error));
  page.on("console", (message) => message.type() === "error" && console.log(message.text()));
  if (options.includes("stills")) await page.route(/\.wasm/, () => {});
  const selectedScreens = SCREENS.filter(({ name }) => options.includes(name));
  for (const { name, viewport, clipWidth, columnCount } of selectedScreens.length > 0 ? selectedScreens : SCREENS) {
    await page.setViewportSize(viewport);
    const response = await page.goto(new URL(`dist/${demo === "front" ? "" : `${demo}/`}`, server.url).href);
    if (!response.ok()) throw new Error(`dist/ has no page "${demo}"`);
    await page.$$eval("img", (images) =>
      Promise.allSettled(images.map((image) => Object.assign(image, { loading: "eager" }).decode())),
    );
    if (options.includes("open"))
      await page.$$eval("main details", (all) => all.map((node) => node.toggleAttribute("open", true)));
    if (!options.includes("stills")) {
      await openSmallFigures(page);
      if (options.includes("workbench")) await page.$eval("bayescope-demo[address]", (figure) => figure.ready);
      for (const fault of await findFigureFaults(page)) console.log(`${name}: ${fault}`);
    }
    for (const text of await findOverflows(page)) console.log(`${name}: scrolls sideways: ${text}`);
    await page.evaluate(() => scrollTo({ top: 0, behavior: "instant" }));
    const proseBottom = await page.evaluate(() => document.querySelector(".workbench")?.offsetTop);
    const isCropped = proseBottom && !options.includes("workbench");
    // A sticky timeline outside the viewport would be captured at the top of its figure.
    if (isCropped) await page.setViewportSize({ ...viewport, height: proseBottom });
    const width = isCropped ? clipWidth : viewport.width;
    const clip = isCropped ? { x: (viewport.width - width) / 2, y: 0, width, height: proseBottom } : undefined;
    const image = PNG.sync.read(await page.screenshot({ fullPage: !isCropped, clip }));
    writeSlices(image, name, width > clipWidth ? 1 : columnCount);
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
}
