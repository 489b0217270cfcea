// Every export, decoded by something other than its writer.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { PNG } from "pngjs";
import { demos, openLink, selectRepresentativeDemos } from "../support/engine.mjs";
import { createTableText, findFigure, getResultsAt, loadTable, SITE, startHosts } from "../support/hosts.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

const { open, close, server } = await startHosts();
after(close);

const NAMES = ['=1+1,"q"', "</text><script>身長&"];
const HEADER_WITH_MARKUP = Papa.unparse([NAMES]);

// On loopback, which has the secure context that `ImageDecoder` needs.
const openFigure = async (context, query = "demo=mv-gaussian-mean") =>
  findFigure(await open(context, `${server.url}dist/embed/?${query}`));

async function exportFile(figure, format) {
  const url = await figure.evaluate(async (element, format) => {
    const reader = new FileReader();
    reader.readAsDataURL(await element.export(format));
    return new Promise((resolve) => reader.addEventListener("load", () => resolve(reader.result)));
  }, format);
  const [, type, base64] = /^data:(.*?);base64,(.*)$/.exec(url);
  return Object.assign(Buffer.from(base64, "base64"), { type, url });
}

test("PNG and SVG show the same frame, with its text", async (context) => {
  const figure = await openFigure(context);
  await getResultsAt(figure, 40);
  const [png, svg] = [await exportFile(figure, "png"), await exportFile(figure, "svg")];
  assert.deepEqual([png.type, svg.type], ["image/png", "image/svg+xml"]);
  const pixels = PNG.sync.read(png);
  const rasterized = await figure.evaluate(async (_, url) => {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), {
      width: 2 * image.width,
      height: 2 * image.height,
    });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL().split(",")[1];
  }, svg.url);
  const vectors = PNG.sync.read(Buffer.from(rasterized, "base64"));
  assert.deepEqual([vectors.width, vectors.height], [pixels.width, pixels.height]);
  let darkness = 0;
  let difference = 0;
  for (let offset = 1; offset < pixels.data.length; offset += 4) {
    darkness += 255 - pixels.data[offset];
    difference += Math.abs(pixels.data[offset] - vectors.data[offset]);
  }
  assert.ok(
    darkness > pixels.width * pixels.height && difference < 0.15 * darkness,
    `${difference} of ${darkness} differs`,
  );
  const text = String(svg).replace(/<[^>]*>/g, "");
  const legend = await figure.locator(".legend li").first().innerText();
  for (const expected of ["40 observations", "Posterior over the mean", legend.trim()])
    assert.ok(text.includes(expected), expected);
  assert.equal(await figure.locator("#caption-prior").innerText(), "The prior, before any data. Drag its centre.");
  assert.ok(text.includes("The prior, before any data.") && !text.includes("Drag"), "a static image cannot be dragged");
});

test("a contour's label does not overlap the true value's marker", async (context) => {
  for (const [demo, step] of Object.entries({ gaussian: 10, categorical: 100 })) {
    const figure = await openFigure(context, `demo=${demo}`);
    await getResultsAt(figure, step);
    const { crosses, labels } = await figure.evaluate(async (element) => {
      const file = new DOMParser().parseFromString(await (await element.export("svg")).text(), "image/svg+xml");
      const svg = document.body.appendChild(file.documentElement);
      const getBoxes = (selector, predicate) =>
        [...svg.querySelectorAll(selector)].filter(predicate).map((node) => node.getBoundingClientRect().toJSON());
      return {
        crosses: getBoxes("path", (path) => path.getAttribute("d").replace(/[^a-z]/gi, "") === "MLML"),
        labels: getBoxes("text", (text) => /^\d\d%$/.test(text.textContent)),
      };
    });
    const marks = crosses.filter(({ width, height }) => width < 20 && height < 20);
    assert.ok(marks.length > 0 && labels.length >= 3, demo);
    const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    assert.ok(!labels.some((label) => marks.some((mark) => overlaps(label, mark))), demo);
  }
});

test("column names stay text in SVG and CSV, and numbers keep every digit", async (context) => {
  const figure = await openFigure(context);
  await loadTable(figure, createTableText(30_000, HEADER_WITH_MARKUP));
  const svg = await figure.evaluate(async (element) => {
    const { documentElement } = new DOMParser().parseFromString(
      await (await element.export("svg")).text(),
      "image/svg+xml",
    );
    const queryAll = (selector) => [...documentElement.querySelectorAll(selector)];
    return {
      injectedCount: queryAll("script, parsererror").length,
      imageCount: queryAll("image").length,
      texts: queryAll("text").map((text) => text.textContent),
    };
  });
  assert.equal(svg.injectedCount, 0);
  assert.ok(svg.imageCount > 0, "so many points are an image");
  for (const name of NAMES)
    assert.ok(
      svg.texts.some((text) => text.endsWith(name)),
      name,
    );

  const csv = String(await exportFile(figure, "csv"));
  assert.ok(csv.startsWith("\ufeff"));
  const [header, ...rows] = Papa.parse(csv, { skipEmptyLines: true }).data;
  assert.deepEqual(header, [`'${NAMES[0]}`, NAMES[1]]);
  assert.equal(["a,b", ...rows].join("\n"), createTableText(30_000));
  assert.deepEqual(JSON.parse(await exportFile(figure, "json")), await getResultsAt(figure));
});

test("CSV writes categories as their labels, and only the points used so far", async (context) => {
  const figure = await openFigure(context, "demo=categorical");
  await loadTable(figure, "pet\ncat\n@dog\ncat\nfish\n");
  await getResultsAt(figure, 3);
  assert.equal(String(await exportFile(figure, "csv")), "pet\r\ncat\r\n'@dog\r\ncat\r\n");
  await assert.rejects(exportFile(figure, "pdf"), /“pdf” is not a format.*png, svg/);
});

test("CSV writes numeric categories as numbers, and JSON has the names", async (context) => {
  const figure = await openFigure(context, "demo=categorical");
  await loadTable(figure, "vote\n-1\n0\n1\n-1\n");
  assert.equal(String(await exportFile(figure, "csv")), "vote\r\n-1\r\n0\r\n1\r\n-1\r\n");
  await loadTable(figure, "vote\nno\n-1+A1\nyes\n");
  assert.equal(String(await exportFile(figure, "csv")), "vote\r\nno\r\n'-1+A1\r\nyes\r\n");
  const { columnNames, categoryNames, data } = JSON.parse(await exportFile(figure, "json"));
  assert.deepEqual([columnNames, data[0].map((index) => categoryNames[index])], [["vote"], ["no", "-1+A1", "yes"]]);
});

test("a bidi control in a name reorders nothing in an export", async (context) => {
  const figure = await openFigure(context);
  await loadTable(figure, createTableText(20, "a\u202eb,c"));
  for (const format of ["csv", "json", "svg", "html"]) {
    assert.ok(!String(await exportFile(figure, format)).includes("\u202e"), format);
  }
  assert.deepEqual(JSON.parse(await exportFile(figure, "json")).columnNames, ["a\u202eb", "c"]);
});

for (const state of ["unpinned", "pinned"]) {
  test(`a point that is erased from ${state === "pinned" ? "a" : "an"} ${state} scene is in no export or link`, async (context) => {
    const figure = await openFigure(context, "demo=mv-gaussian-mean&panels=data&controls=all");
    await loadTable(figure, createTableText(5));
    const [original] = (await getResultsAt(figure)).data;
    if (state === "pinned") await figure.getByRole("button", { name: "Pin", exact: true }).click();
    const panel = figure.getByRole("application");
    for (const key of ["n", "Delete"]) await panel.press(key);
    await figure.getByText("4 observations").first().waitFor();
    const [remaining] = (await getResultsAt(figure)).data;
    assert.equal(remaining.length, 4);
    const [, linkedScene] = (await figure.evaluate((element) => element.link())).split("#");
    assert.equal(openLink(linkedScene).metadata().pinned, state === "pinned");
    const html = await exportFile(figure, "html");
    const outputs = {
      link: Buffer.from(linkedScene, "base64url"),
      html: Buffer.concat([html, Buffer.from(/ scene="(.*?)"/.exec(html)[1], "base64url")]),
      csv: await exportFile(figure, "csv"),
      json: await exportFile(figure, "json"),
    };
    for (const [name, bytes] of Object.entries(outputs)) {
      // A link holds a number of this precision as the bytes of a double.
      const isInOutput = (value) =>
        bytes.includes(String(value)) || bytes.includes(Buffer.from(Float64Array.of(value).buffer));
      assert.deepEqual(original.filter(isInOutput), remaining, name);
    }
  });
}

test("every kind of mark and of data gives well-formed SVG, CSV and JSON", async (context) => {
  const figure = await openFigure(context);
  for (const { id } of selectRepresentativeDemos()) {
    await figure.evaluate((element, demo) => element.setAttribute("demo", demo), id);
    const { svg, csv, json } = await figure.evaluate(async (element) => {
      await element.seek(4);
      const [svg, csv, json] = await Promise.all(
        ["svg", "csv", "json"].map(async (format) => (await element.export(format)).text()),
      );
      return {
        svg: new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("parsererror") ? "" : svg,
        csv,
        json,
      };
    });
    assert.match(svg, /<path/, id);
    assert.doesNotMatch(svg.replace(/base64,[^"]*/g, ""), /NaN|undefined|Infinity/, id);
    const { data = [] } = JSON.parse(json);
    const rows = Papa.parse(csv, { skipEmptyLines: true, delimiter: "," }).data.slice(1);
    assert.deepEqual(
      rows.map((row) => row.length),
      Array(data[0]?.length ?? 0).fill(data.length),
      id,
    );
  }
});

// The largest GIF. BAYESCOPE_GIFS=all makes every demo's.
for (const id of process.env.BAYESCOPE_GIFS ? demos.map((demo) => demo.id) : ["mv-gaussian"]) {
  test(`the GIF of ${id} loops, moves, and is under 3 MB`, async (context) => {
    const gif = await (await openFigure(context, `demo=${id}`)).evaluate(async (element) => {
      const file = await element.export("gif");
      const decoder = new ImageDecoder({ data: await file.arrayBuffer(), type: file.type });
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
      // The heading's bar is filled as far as the timeline has come.
      const measureBar = async (frameIndex) => {
        const { image } = await decoder.decode({ frameIndex });
        const context = new OffscreenCanvas(image.displayWidth, 60).getContext("2d");
        context.drawImage(image, 0, 0);
        const row = new Uint32Array(context.getImageData(0, 40, image.displayWidth, 1).data.buffer);
        return row.filter((pixel) => ((pixel >> 8) & 255) < 100).length / row.length;
      };
      return {
        size: file.size,
        frameCount,
        loops: repetitionCount === Infinity,
        first: await measureBar(0),
        last: await measureBar(frameCount - 1),
      };
    });
    context.diagnostic(`${gif.size} bytes, ${gif.frameCount} frames`);
    assert.ok(
      gif.size < 3e6 && gif.frameCount > 20 && gif.loops && gif.first === 0 && gif.last > 0.9,
      JSON.stringify(gif),
    );
  });
}

test("the HTML file runs its scene from disk with no network, and can export itself", async (context) => {
  const directory = mkdtempSync(join(tmpdir(), "bayescope-"));
  context.after(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "scene.html");
  let figure = findFigure(await open(context, "other-origin"));
  await loadTable(figure, createTableText(50, HEADER_WITH_MARKUP));
  const expected = await getResultsAt(figure, 20);
  for (let generation = 0; generation < 2; generation++) {
    writeFileSync(path, await exportFile(figure, "html"));
    const page = await open(context, pathToFileURL(path).href, { offline: true });
    figure = findFigure(page);
    await figure.locator(".figure").waitFor();
    assert.deepEqual(await getResultsAt(figure), expected);
    assert.ok((await figure.evaluate((element) => element.link())).startsWith(`${SITE}mv-gaussian-mean/#`));
    assert.deepEqual(
      page.fetched.filter((url) => !/^(file|blob|data):/.test(url)),
      [],
    );
    assert.deepEqual(page.errors, []);
  }
  await loadTable(figure, createTableText(7));
  assert.equal((await getResultsAt(figure)).n, 7);
});

test("a page exported by the first release still opens, and so does its scene in this one", async (context) => {
  const readFixture = (name) => readFileSync(resolveRepositoryPath(`tests/fixtures/version-1/${name}`));
  const html = gunzipSync(readFixture("exported-page.html.gz"));
  const { data, posterior } = JSON.parse(readFixture("exported-page.json"));
  const directory = mkdtempSync(join(tmpdir(), "bayescope-"));
  context.after(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, "scene.html"), html);
  const fromDisk = findFigure(
    await open(context, pathToFileURL(join(directory, "scene.html")).href, { offline: true }),
  );
  for (const figure of [fromDisk, await openFigure(context, `#${/ scene="(.*?)"/.exec(html)[1]}`)]) {
    await figure.locator(".figure").waitFor();
    const actual = await getResultsAt(figure);
    assert.deepEqual([actual.data, actual.posterior], [data, posterior]);
  }
});
