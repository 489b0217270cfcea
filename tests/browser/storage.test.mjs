// What the browser stores of a user's tables, across reloads, demos, tabs, sessions and releases.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { startHosts } from "../support/hosts.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

const { browser, server, close } = await startHosts();
after(close);

const VERSION_1 = JSON.parse(readFileSync(resolveRepositoryPath("tests/fixtures/version-1/store.json"), "utf8"));
const COLUMNS = {
  salary: [5123.25, 6345.5, 4987.75, 7011.125, 5630.5],
  height: [160.5, 172.25, 181, 167.75, 158],
  weight: [55.5, 70, 82.25, 61, 49.5],
  age: [31.5, 45, 28.25, 52, 23],
  remark: ["unchosen-a", "unchosen-b", "unchosen-a", "unchosen-c", "unchosen-b"],
};
const SURVEY = [
  Object.keys(COLUMNS),
  ...COLUMNS.age.map((_, row) => Object.values(COLUMNS).map((column) => column[row])),
].join("\n");

async function createProfile(context) {
  // A narrow workbench has fewer parts to open.
  const viewport = { width: 400, height: 640 };
  const profile = await browser.newContext({ locale: "en", reducedMotion: "reduce", viewport });
  const errors = [];
  profile.on("weberror", (error) => errors.push(error.error().message));
  context.after(async () => {
    await profile.close();
    assert.deepEqual(errors, []);
  });
  return profile;
}

/** Closing a profile's last tab ends its browsing session. `path` is relative to `siteUrl`. */
async function openTab(profile, path, siteUrl = `${server.url}dist/`) {
  const page = await profile.newPage();
  const figure = page.locator("bayescope-demo:not(.small-figure)").first();
  const tab = {
    page,
    figure,
    async navigate(target) {
      await page.goto(server.url);
      await page.goto(new URL(target, siteUrl).href);
      await page.waitForFunction(() => customElements.get("bayescope-demo"));
      await figure.evaluate((element) => element.ready);
    },
    loadFile: (text, name = "survey.csv") =>
      figure.evaluate((element, [text, name]) => element.load(new File([text], name)), [text, name]),
    waitForText: (text) => figure.getByText(text).first().waitFor(),
    expandPanel: () => figure.getByText("Table and columns").click(),
    async selectColumn(label, name) {
      await figure.getByRole("combobox", { name: label, exact: true }).selectOption(name);
      await figure.locator(".import-header", { hasText: name }).waitFor();
      await figure.locator(".import-storage").waitFor();
    },
    getData: () => figure.evaluate(async (element) => (await element.results()).data.map((column) => [...column])),
    /** Resolves to the URL once it has the scene at `step`. */
    async getUrlAt(step) {
      await page.waitForURL(/#./);
      await figure.evaluate((element, step) => element.seek(step), step);
      await page.waitForTimeout(500);
      return page.url();
    },
  };
  await tab.navigate(path);
  return tab;
}

/** Every key and value in IndexedDB and `localStorage`, as bytes. */
async function dumpStorage(page) {
  const parts = await page.evaluate(async () => {
    const awaitRequest = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const store = (await awaitRequest(indexedDB.open("bayescope"))).transaction("tables").objectStore("tables");
    const values = (await Promise.all([awaitRequest(store.getAllKeys()), awaitRequest(store.getAll())])).flat();
    return [{ ...localStorage }, ...values].map((value) =>
      value instanceof ArrayBuffer ? [...new Uint8Array(value)] : JSON.stringify(value),
    );
  });
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

const containsNumber = (bytes, value) =>
  bytes.includes(String(value)) || bytes.includes(Buffer.from(Float64Array.of(value).buffer));

test("the whole file lasts for the session, in every tab, and only the chosen columns outlast it", async (context) => {
  const profile = await createProfile(context);
  const first = await openTab(profile, "mv-gaussian-mean/");
  await first.loadFile(SURVEY);
  assert.deepEqual(await first.getData(), [COLUMNS.salary, COLUMNS.height]);
  await first.selectColumn("Variable 1", "weight");
  const url = await first.getUrlAt(4);
  const stored = await dumpStorage(first.page);
  assert.ok(containsNumber(stored, COLUMNS.weight[2]));
  for (const text of ["unchosen", "salary", "remark"]) assert.ok(!stored.includes(text), text);
  for (const value of [...COLUMNS.salary, COLUMNS.age[2]]) assert.ok(!containsNumber(stored, value), `${value}`);

  await first.navigate(url);
  const second = await openTab(profile, url);
  for (const tab of [first, second]) {
    await tab.expandPanel();
    await tab.waitForText("unchosen-c");
    await tab.page.close();
  }

  const later = await openTab(profile, url);
  assert.deepEqual(await later.getData(), [COLUMNS.weight.slice(0, 4), COLUMNS.height.slice(0, 4)]);
  await later.expandPanel();
  await later.waitForText("Only the chosen columns are kept");
  assert.equal(await later.figure.getByText("unchosen").count(), 0);
  await later.navigate("gaussian/");
  assert.deepEqual(await later.getData(), [COLUMNS.height]);
  await later.navigate("mv-gaussian/");
  assert.deepEqual(await later.getData(), [COLUMNS.weight, COLUMNS.height]);
});

test("the whole file outlasts the session only while the user asks for that", async (context) => {
  const profile = await createProfile(context);
  const first = await openTab(profile, "mv-gaussian-mean/");
  await first.loadFile(SURVEY);
  await first.figure.getByLabel("Keep the whole file").check();
  await first.waitForText("until you remove it");
  await first.page.close();

  const later = await openTab(profile, "mv-gaussian-mean/");
  await later.expandPanel();
  await later.selectColumn("Variable 2", "age");
  assert.deepEqual(await later.getData(), [COLUMNS.salary, COLUMNS.age]);
  await later.figure.getByLabel("Keep the whole file").uncheck();
  await later.waitForText("only the chosen columns stay");
  assert.ok(!(await dumpStorage(later.page)).includes("unchosen"));
});

test("a site on plain HTTP, which cannot encrypt, stores only the chosen columns", async (context) => {
  const tab = await openTab(await createProfile(context), "mv-gaussian-mean/", "http://site.test/dist/");
  await tab.loadFile(SURVEY);
  await tab.waitForText("Only the chosen columns are kept");
  assert.ok(!(await dumpStorage(tab.page)).includes("unchosen"));
  await tab.navigate(await tab.getUrlAt(5));
  assert.deepEqual(await tab.getData(), [COLUMNS.salary, COLUMNS.height]);
});

test("chosen columns are the same after a visit to other demos", async (context) => {
  const tab = await openTab(await createProfile(context), "mv-gaussian-mean/");
  await tab.loadFile(SURVEY);
  await tab.selectColumn("Variable 1", "age");
  await tab.selectColumn("Variable 2", "weight");
  await tab.navigate("gaussian/");
  assert.deepEqual(await tab.getData(), [COLUMNS.weight]);
  await tab.expandPanel();
  await tab.selectColumn("Variable", "height");
  await tab.navigate("categorical/");
  await tab.navigate("mv-gaussian-mean/");
  assert.deepEqual(await tab.getData(), [COLUMNS.age, COLUMNS.weight]);
  await tab.navigate("gaussian/");
  assert.deepEqual(await tab.getData(), [COLUMNS.height]);
});

test("edits of a typed list do not evict a file", async (context) => {
  const tab = await openTab(await createProfile(context), "gaussian/");
  await tab.loadFile(SURVEY);
  const url = await tab.getUrlAt(5);
  await tab.figure.getByRole("button", { name: "Type or paste values" }).click();
  for (let count = 2; count < 9; count++) {
    await tab.figure.locator("textarea").fill("2.5 ".repeat(count));
    await tab.figure.getByRole("button", { name: "Use these values" }).click();
    await tab.waitForText(`${count} values`);
    await tab.figure.locator(".import-storage").waitFor();
  }
  await tab.navigate(url);
  assert.deepEqual(await tab.getData(), [COLUMNS.salary]);
});

test("a tab's save does not delete the chunks that another tab is writing", async (context) => {
  const profile = await createProfile(context);
  const [slow, fast] = [await openTab(profile, "mv-gaussian-mean/"), await openTab(profile, "gaussian/")];
  // The file takes two chunks, and reading the second waits for `resume`.
  const slowLoad = slow.figure.evaluate((element) => {
    const { slice } = Blob.prototype;
    const resumed = new Promise((resolve) => Object.assign(window, { resume: resolve }));
    Blob.prototype.slice = function (start, end) {
      const chunk = slice.call(this, start, end);
      if (start < 4e6 || this instanceof File) return chunk;
      window.isWriting = true;
      return { arrayBuffer: () => resumed.then(() => chunk.arrayBuffer()) };
    };
    const rows = Array.from({ length: 4200 }, (_, row) => `${Math.sin(row)},${Math.cos(row)},${"text".repeat(250)}\n`);
    return element.load(new Blob(["x,y,remark\n", ...rows]));
  });
  await slow.page.waitForFunction(() => window.isWriting);
  const fastLoad = fast.loadFile(SURVEY);
  await fast.waitForText("5 rows of salary");
  await fast.page.waitForTimeout(300);
  await slow.page.evaluate(() => window.resume());
  await Promise.all([slowLoad, fastLoad]);
  await slow.navigate(await slow.getUrlAt(7));
  await slow.expandPanel();
  await slow.waitForText("4200 rows × 3 columns");
});

test("a link without data is restored by loading the file, whichever columns its sender chose", async (context) => {
  const sender = await openTab(await createProfile(context), "mv-gaussian/");
  await sender.loadFile(SURVEY);
  await sender.selectColumn("Variable 1", "age");
  await sender.selectColumn("Variable 3", "weight");
  const url = await sender.getUrlAt(3);
  const getResults = ({ figure }) => figure.evaluate((element) => element.results());

  const recipient = await openTab(await createProfile(context), url);
  await recipient.loadFile("a,b\n1,5\n2,3\n7,4", "other.csv");
  await recipient.waitForText("The link was made from other data");
  await recipient.loadFile(SURVEY);
  assert.deepEqual(await getResults(recipient), await getResults(sender));
});

async function assertScene(tab, { name, step, data, posterior }) {
  const actual = await tab.figure.evaluate(async (element) => ({
    step: element.step,
    posterior: (await element.results()).posterior,
  }));
  assert.deepEqual({ ...actual, data: await tab.getData() }, { step, posterior, data }, name);
}

test("a version 1 link without data is restored by loading the file", async (context) => {
  // In a frame's page, which stores nothing.
  const tab = await openTab(await createProfile(context), "embed/?demo=gaussian");
  for (const [index, name] of ["survey.csv", "survey.csv", "totals.csv", "codes.csv"].entries()) {
    const scene = VERSION_1.scenes[index];
    const { id } = VERSION_1.index.find((file) => file.name === name);
    await tab.navigate(`embed/${scene.path.replace(/.*#/, "#")}`);
    await tab.loadFile(VERSION_1.chunks.find(({ key }) => key[0] === id).text, name);
    await assertScene(tab, scene);
  }
});

test("a version 1 store opens with all its scenes, and is migrated", async (context) => {
  const profile = await createProfile(context);
  const page = await profile.newPage();
  await page.goto(server.url);
  await page.evaluate(async ({ marker, index, chunks }) => {
    const request = indexedDB.open("bayescope");
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("tables");
      store.put(index, "index");
      for (const { key, text } of chunks) store.put(new TextEncoder().encode(text).buffer, key);
    };
    await new Promise((resolve) => request.addEventListener("success", resolve));
    localStorage.setItem("bayescope-data", marker);
  }, VERSION_1);

  const first = await openTab(profile, VERSION_1.scenes[0].path);
  await assertScene(first, VERSION_1.scenes[0]);
  await first.expandPanel();
  await first.waitForText("unchosen-1");
  // The other files are migrated in the background.
  while ((await dumpStorage(page)).includes('"uses"')) await page.waitForTimeout(100);
  assert.ok(!(await dumpStorage(page)).includes("unchosen"));
  await first.page.close();

  const later = await openTab(profile, "gaussian/");
  for (const scene of VERSION_1.scenes) {
    await later.navigate(scene.path);
    await assertScene(later, scene);
  }
});
