// Paints every panel of every preset on a recording surface, and checks the geometry of its text.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { svgTools } from "../../www/build/static-image.ts";
import { createMessage, Texts } from "../../www/src/i18n/texts.ts";
import { computePlotArea } from "../../www/src/render/axes.ts";
import { COLORS } from "../../www/src/render/palette.ts";
import { paintMarks, paintPanel, paintSwatch } from "../../www/src/render/panel.ts";
import { applyViewOptions } from "../../www/src/render/view-options.ts";
import { openSession, selectedDemos } from "../support/engine.mjs";
import { resolveAssetPath } from "../support/server.mjs";

/** A panel on a 320 px phone, in a blog's column and on a desktop, each with its language. */
const LAYOUTS = [
  { width: 286, height: 170, language: "en" },
  { width: 270, height: 280, language: "ja" },
  { width: 460, height: 350, language: "en" },
];
const MINOR_PANEL_HEIGHT = 161;

function createRenderOptions(demo, language) {
  const readTable = (name) => JSON.parse(readFileSync(resolveAssetPath(`texts/${name}.${language}.json`)));
  return { texts: new Texts(language, [demo, `${demo}.deferred`].map(readTable)), theme: "light", fontSize: 12 };
}

/** Records each line of text with its bounds, each stroked segment, each disc and each image. */
function createRecorder() {
  const recorder = { texts: [], segments: [], curveSegments: [], discs: [], images: [], measure: svgTools.measure };
  return Object.assign(recorder, {
    clip: (_, paint) => paint(),
    image: (rgba, columnCount) => recorder.images.push({ rgba, columnCount }),
    text(spans, x, y, { size, halo }, anchor) {
      const width = spans.reduce((sum, span) => sum + svgTools.measure(span.text, span.size), 0);
      const [left, text] = [x - anchor * width, spans.map((span) => span.text).join("")];
      const bounds = { left, right: left + width, top: y - 0.45 * size, bottom: y + 0.45 * size };
      if (text) recorder.texts.push({ text, isLabel: Boolean(halo), ...bounds });
    },
    draw(style, trace) {
      let position;
      trace({
        rect() {},
        arc: (x, y) => recorder.discs.push([x, y]),
        moveTo: (x, y) => {
          position = [x, y];
        },
        lineTo: (x, y) => {
          if (style.width) recorder.segments.push([position, [x, y]]);
          // Only a line mark has a dash pattern, even if undefined. The other strokes are symbols, such as a rug's ticks.
          if ("dash" in style) recorder.curveSegments.push([position, [x, y]]);
          position = [x, y];
        },
      });
    },
  });
}

const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** By the separating axis theorem: the bounds overlap, and the box has corners on both sides of the line. */
function crosses([[x0, y0], [x1, y1]], box) {
  const bounds = { left: Math.min(x0, x1), right: Math.max(x0, x1), top: Math.min(y0, y1), bottom: Math.max(y0, y1) };
  if (!overlaps(bounds, box)) return false;
  const sides = [box.left, box.right].flatMap((x) =>
    [box.top, box.bottom].map((y) => (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)),
  );
  return Math.min(...sides) < 0 && Math.max(...sides) > 0;
}

/** The panels at `step`, drawn by the engine for their plot areas. */
function layOutPanels(session, step, { width, height }, renderOptions) {
  const getHeight = ({ kind }) => (kind === "minor" ? MINOR_PANEL_HEIGHT : height);
  const getPlot = (panel) => computePlotArea(panel, width, getHeight(panel), renderOptions);
  const { panels } = session.frame(step);
  const sizes = panels.map(getPlot).flatMap(({ box }) => [box.width, box.height]);
  const ids = panels.map(({ id }) => id);
  session.resize(ids, Float64Array.from(sizes), 1);
  return session.frame(step).panels.map((panel) => ({ panel, plot: getPlot(panel), height: getHeight(panel) }));
}

for (const { id } of selectedDemos) {
  test(`${id}: text is whole, inside its panel, and clear of curves and other text`, () => {
    const session = openSession(id);
    const layouts = LAYOUTS.map((layout) => ({ ...layout, renderOptions: createRenderOptions(id, layout.language) }));
    const faults = new Set();
    let [labelCount, paintedLabelCount] = [0, 0];
    for (const preset of ["", ...session.metadata().presets]) {
      session.loadPreset(preset);
      const { stepCount, secondsPerStep } = session.metadata();
      const lastStep = Math.min(stepCount, Math.ceil(0.03 / secondsPerStep));
      for (const step of new Set([0, Math.min(3, lastStep), lastStep])) {
        for (const { renderOptions, ...layout } of layouts) {
          for (const { panel, plot, height } of layOutPanels(session, step, layout, renderOptions)) {
            const report = (fault) => faults.add(`${preset}, step ${step}, ${layout.width} px, ${panel.id}: ${fault}`);
            const recorder = createRecorder();
            paintPanel(recorder, panel, plot, renderOptions);
            const { texts, curveSegments } = recorder;
            for (const [index, box] of texts.entries()) {
              const other = texts.slice(0, index).find((candidate) => overlaps(candidate, box));
              if (other) report(`"${box.text}" overlaps "${other.text}"`);
              // The other text is outside the plot area, to which curves are clipped.
              if (box.isLabel && curveSegments.some((segment) => crosses(segment, box)))
                report(`a curve crosses "${box.text}"`);
              const isInside = box.left > -1 && box.right < layout.width + 1 && box.top >= 0 && box.bottom <= height;
              if (!isInside) report(`"${box.text}" is outside the panel`);
            }
            for (const title of [panel.x, panel.y].map(({ label }) => renderOptions.texts.formatRuns(label).join(""))) {
              const endings = texts.filter(({ text }) => text.includes(title)).map(({ text }) => text.split(title)[1]);
              const isWhole = endings.some((ending) => /^( \(×10\S+\))?$/.test(ending));
              if (title && !isWhole) report(`the title "${title}" is cut, or has an offset`);
            }
            labelCount += panel.marks.filter(({ shape }) => shape === "label").length;
            paintedLabelCount += texts.filter(({ isLabel }) => isLabel).length;
          }
        }
      }
    }
    session.free();
    assert.equal([...faults].slice(0, 10).join("\n"), "");
    assert.ok(paintedLabelCount >= 0.95 * labelCount, `${paintedLabelCount} of ${labelCount} labels were painted`);
  });
}

const createAxis = (min, max) => ({ min, max, ticks: "linear", names: [], label: createMessage("") });
const createStyle = (role, size, variant = "plain") => ({ role, size, variant, opacity: 1, cluster: 0 });
const createPanel = (...marks) => ({ x: createAxis(0, 1), y: createAxis(0, 1), marks, handles: [], legend: [] });
const PLAIN_OPTIONS = { texts: new Texts("en", []), theme: "light", fontSize: 12 };

function paint(panel, renderOptions = PLAIN_OPTIONS) {
  const [recorder, plot] = [createRecorder(), computePlotArea(panel, 400, 260, renderOptions)];
  paintMarks(recorder, panel, plot, renderOptions);
  return { ...recorder, plot };
}

test("a label moves off a curve, which stays whole, and a centered label interrupts its own", () => {
  const line = { shape: "line", style: createStyle("posterior", 2), xy: Float64Array.of(0.47, 0, 0.47, 1) };
  const createLabel = (x, variant) => ({
    shape: "label",
    style: createStyle("posterior", 1, variant),
    xy: Float64Array.of(x, 0.5),
    text: createMessage("label"),
  });
  const moved = paint(createPanel(line, createLabel(0.5, "left")));
  assert.equal(moved.segments.length, 1);
  assert.ok(moved.texts[0].left > moved.plot.x(0.47) && moved.texts[0].left < moved.plot.x(0.5) + 12);
  const centered = paint(createPanel(line, createLabel(0.47, "plain")));
  assert.equal(centered.segments.length, 2);
});

test("a callout points at the curve, wraps, and stays inside the plot", () => {
  const session = openSession("bernoulli");
  session.hide(["truth"]);
  const text = "The posterior is highest at the proportion so far";
  const annotations = [
    { panel: "posterior", x: 0.4, text },
    { panel: "posterior", text: "<b>{0} a_b</b>" },
  ];
  const frame = applyViewOptions(session.frame(5), { annotations }, session.metadata());
  const { a, b } = session.results(5).posterior;
  session.free();
  const panel = frame.panels.find(({ id }) => id === "posterior");
  const { texts, discs, plot } = paint(panel, createRenderOptions("bernoulli", "en"));
  const factorial = (n) => (n > 1 ? n * factorial(n - 1) : 1);
  const density = (0.4 ** (a - 1) * 0.6 ** (b - 1) * factorial(a + b - 1)) / factorial(a - 1) / factorial(b - 1);
  assert.ok(discs.some(([x, y]) => Math.hypot(x - plot.x(0.4), y - plot.y(density)) < 1));
  const lines = texts.filter(({ isLabel }) => !isLabel);
  assert.ok(lines.length > 2);
  assert.equal(lines.map((line) => line.text).join(" "), `${text} <b>{0} a_b</b>`);
  for (const [index, line] of lines.entries()) {
    assert.ok(line.left > plot.box.left && line.right < 400 && line.top > plot.box.top && line.bottom < plot.y(0));
    assert.ok(!texts.some((other) => other !== lines[index] && overlaps(other, line)), line.text);
  }
});

test("labels name a column wherever it appears, and a coin's outcomes are named by their sides", () => {
  const listAxisTexts = (demo, view) => {
    const [session, { texts }] = [openSession(demo), createRenderOptions(demo, "en")];
    const { panels } = applyViewOptions(session.frame(5), view, session.metadata());
    session.free();
    return panels.slice(0, 2).map(({ x, y }) => [x.label, y.label, ...x.names].map((text) => texts.format(text)));
  };
  assert.deepEqual(listAxisTexts("gaussian-mean", { labels: ["age", "share"] }), [
    ["age", "share"],
    ["mean of age", "density"],
  ]);
  assert.deepEqual(listAxisTexts("mv-gaussian-mean", { labels: ["", "age"] }), [
    ["x1", "age"],
    ["μ1", "mean of age"],
  ]);
  assert.deepEqual(listAxisTexts("bernoulli", { controls: ["observe"] })[0], ["side", "count", "tails", "heads"]);
});

test("a heat map runs from the surface's color to its role's in each theme, and crosses out missing cells", () => {
  const listColors = ({ rgba }) =>
    Buffer.from(rgba)
      .toString("hex")
      .match(/.{8}/g)
      .map((pixel) => `#${pixel.slice(0, 6)}`);
  for (const theme of ["light", "dark"]) {
    const { surface, posterior, border: gray } = COLORS[theme];
    const paintLevels = (variant, ...levels) => {
      const style = createStyle("posterior", levels.length, variant);
      const mark = { shape: "heatmap", style, xy: Float64Array.of(0, 0, 1, 1), rgba: Uint8Array.from(levels) };
      return paint(createPanel(mark), { ...PLAIN_OPTIONS, theme });
    };
    const sequential = paintLevels("plain", 1, 255, 0);
    assert.deepEqual([listColors(sequential.images[0]), sequential.segments.length], [[surface, posterior, gray], 2]);
    const overlay = paintLevels("overlay", 255, 0);
    assert.deepEqual([overlay.images[0].rgba[3], overlay.images[0].rgba[7], overlay.segments.length], [255, 0, 0]);
    const diverging = listColors(paintLevels("diverging", 1, 128, 255).images[0]);
    assert.ok(diverging[1] === surface && new Set(diverging).size === 3);

    const [recorder, box] = [createRecorder(), { left: 0, top: 0, width: 48, height: 12 }];
    paintSwatch(recorder, { shape: "heatmap", style: createStyle("posterior", 1) }, box, { ...PLAIN_OPTIONS, theme });
    const colorBar = listColors(recorder.images[0]);
    assert.deepEqual([colorBar[0], colorBar.at(-1)], [surface, posterior]);
  }
});
