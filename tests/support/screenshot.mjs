// Takes screenshots of a demo's figure from dist/, to look at. It prints the page's errors, and any text left as a key.
//
//   node tests/support/screenshot.mjs OUT.png DEMO [SHOT…]
//
// The screenshots are tiled. Each is a list of options joined by commas, as in `step=0 step=end,dark,phone,ja`:
// step=N|end, preset=ID, source=ID, set.KEY=1;2;3, width=N, phone, dark, ja, all (unfolds the settings),
// panels (leaves out all but the panels), page (the whole page, without the lesson: preview-lesson.mjs shows that).

import { writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { launchChromium } from "./browsers.mjs";
import { startServer } from "./server.mjs";

const [outputPath, demo, ...specifications] = process.argv.slice(2);
const [server, browser] = await Promise.all([startServer(), launchChromium()]);

/** The link of the scene that the options describe. */
async function createLink(options) {
  const { openSession } = await import("./engine.mjs");
  const session = openSession(demo);
  if (options.preset) session.loadPreset(options.preset);
  if (options.source) session.selectSource(options.source);
  for (const [name, values] of Object.entries(options).filter(([name]) => name.startsWith("set."))) {
    session.set(name.slice(4), 0, Float64Array.from(values.split(";")), false, false);
  }
  const step = (options.step ?? "end") === "end" ? session.metadata().stepCount : Number(options.step);
  return session.link(step, "", true);
}

async function takeScreenshot(specification) {
  const options = Object.fromEntries(specification.split(",").map((option) => [...option.split("="), true]));
  const page = await browser.newPage({
    viewport: { width: Number(options.width ?? (options.phone ? 360 : 1280)), height: 900 },
    colorScheme: options.dark ? "dark" : "light",
    locale: options.ja ? "ja" : "en",
    reducedMotion: "reduce",
  });
  page.on("pageerror", (error) => console.log(specification, error));
  page.on("console", (message) => message.type() === "error" && console.log(specification, message.text()));
  await page.goto(new URL(`dist/${demo}/#${await createLink(options)}`, server.url).href);
  const figure = page.locator("bayescope-demo[address]");
  await figure.evaluate(async (element, { panels }) => {
    await element.ready;
    if (panels) element.setAttribute("controls", "none");
    await element.seek(element.step);
    await document.fonts.ready;
  }, options);
  if (options.all) await figure.locator(".controls > button").click();
  // The taller viewport would otherwise open the lesson's small figures too.
  await page.addStyleTag({ content: "html{scroll-behavior:auto} .prose{display:none}" });
  await page.setViewportSize({ ...page.viewportSize(), height: await page.evaluate(() => document.body.scrollHeight) });
  await page.waitForTimeout(150);
  const text = await figure.locator(".box").innerText();
  for (const key of text.match(/\b[a-z]{2,}\.[a-z][a-z.-]+|NaN|undefined/g) ?? [])
    console.log(specification, "shows", key);
  const image = await (options.page ? page.screenshot({ fullPage: true }) : figure.screenshot());
  await page.close();
  return PNG.sync.read(image);
}

try {
  const images = [];
  for (const specification of specifications.length > 0 ? specifications : [""])
    images.push(await takeScreenshot(specification));
  // Wide images read better one above another.
  const isVertical = images.every(({ width, height }) => width > height);
  const [widths, heights] = ["width", "height"].map((dimension) => images.map((image) => image[dimension]));
  const sum = (values) => values.reduce((a, b) => a + b);
  const combined = new PNG({
    width: isVertical ? Math.max(...widths) : sum(widths),
    height: isVertical ? sum(heights) : Math.max(...heights),
  });
  let offset = 0;
  for (const image of images) {
    PNG.bitblt(image, combined, 0, 0, image.width, image.height, isVertical ? 0 : offset, isVertical ? offset : 0);
    offset += isVertical ? image.height : image.width;
  }
  writeFileSync(outputPath, PNG.sync.write(combined));
} finally {
  await Promise.all([browser.close(), server.close()]);
}
