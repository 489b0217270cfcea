// The Share dialog, driven through its controls.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { openLink } from "../support/engine.mjs";
import { createTableText, findFigure, getResultsAt, loadTable, SITE, startHosts } from "../support/hosts.mjs";

const { open, close, server } = await startHosts((request, response) => {
  const { host } = request.headers;
  // As jsDelivr does, cdn.test lists a directory and never serves its index.html.
  if (host === "cdn.test" && request.url.endsWith("/")) {
    response
      .writeHead(200, { "Content-Type": "text/html", "Access-Control-Allow-Origin": "*" })
      .end("<title>Files</title>");
  } else if (request.url === "/cdn-post") {
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html><html lang="en">
      <script type="module" src="http://cdn.test/dist/element.js"></script><bayescope-demo demo="poisson"></bayescope-demo>
      <div style="height: 400vh"></div><bayescope-demo demo="poisson"></bayescope-demo>`);
  }
});
after(close);

async function openDialog(page, tab) {
  await findFigure(page).getByRole("button", { name: "Share" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("tab", { name: tab }).click();
  return dialog;
}

const openScene = (link) => openLink(link.split("#")[1]);

async function clickAndDownload(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await file.path());
}

test("gives the scene's link and a QR code of it, and restores the focus", async (context) => {
  const page = await open(context, "other-origin");
  await getResultsAt(findFigure(page), 12);
  const dialog = await openDialog(page, "Link");
  const link = await dialog.getByRole("textbox").inputValue();
  assert.ok(link.startsWith(`${SITE}mv-gaussian-mean/#`));
  assert.equal(openScene(link).linkedStep(), 12);
  assert.equal(await dialog.locator(".note, .error").count(), 0);
  const { data, width, height } = PNG.sync.read(
    await clickAndDownload(page, dialog.getByRole("button", { name: "Save" })),
  );
  assert.equal(jsQR(data, width, height).data, link);
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  assert.equal(await page.locator("button:focus").getAttribute("aria-label"), "Share");
});

test("on this computer it copies, and says that others cannot open the link", async (context) => {
  const page = await open(context, `${server.url}dist/embed/?demo=mv-gaussian-mean`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const dialog = await openDialog(page, "Link");
  assert.match(await dialog.innerText(), /Others cannot open this.*To publish/);
  await dialog.getByRole("button", { name: "Copy" }).click();
  await dialog.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    await findFigure(page).evaluate((element) => element.link()),
  );
});

test("says when a link holds data or is long, and offers a file when it cannot hold them", async (context) => {
  const page = await open(context, "other-origin");
  await loadTable(findFigure(page), createTableText(200));
  let dialog = await openDialog(page, "Link");
  const getSource = async () => openScene(await dialog.getByRole("textbox").inputValue()).metadata().source;
  assert.match(await dialog.innerText(), /contains your data.*cut links at 2000/s);
  assert.equal(await getSource(), "loaded");
  await dialog.getByLabel("Include my data").uncheck();
  await dialog.getByText("leaves the data out").waitFor();
  assert.equal(await getSource(), "missing");
  await dialog.getByRole("button", { name: "Close" }).click();

  await loadTable(findFigure(page), createTableText(30_000));
  await assert.rejects(
    findFigure(page).evaluate((element) => element.link()),
    /too much data for a link/,
  );
  dialog = await openDialog(page, "Link");
  assert.equal(await getSource(), "missing");
  await dialog.getByRole("button", { name: "Save as one file" }).click();
  const file = String(await clickAndDownload(page, dialog.locator("button:focus")));
  assert.equal(openLink(/ scene="(.*?)"/.exec(file)[1]).metadata().stepCount, 30_000);
});

test("its snippets, pasted into a post, show what was picked", async (context) => {
  const page = await open(context, "other-origin");
  const expected = await getResultsAt(findFigure(page), 12);
  const dialog = await openDialog(page, "Embed");
  await dialog.getByRole("group", { name: "Panels" }).getByLabel("Data").uncheck();
  await dialog.getByLabel("Play from the start").uncheck();
  await dialog.getByRole("checkbox", { name: "Parameters" }).check();
  await dialog.getByLabel("Dark").check();
  assert.deepEqual(await getResultsAt(findFigure(dialog)), expected);

  for (const kind of ["An iframe", "A script"]) {
    await dialog.getByLabel(kind).check();
    const post = await open(context, "http://blog.test/");
    await post.setContent(`<div style="width: 720px">${await dialog.getByLabel("HTML to paste").inputValue()}</div>`);
    const figure = findFigure(kind === "A script" ? post : post.frameLocator("iframe"));
    assert.deepEqual(await getResultsAt(figure), expected);
    const panels = await figure.locator(".panel").evaluateAll((all) => all.map((panel) => panel.dataset.panel));
    assert.deepEqual(panels, ["posterior", "predictive"]);
    assert.deepEqual([await figure.locator(".controls").count(), await figure.locator(".chip").count()], [1, 0]);
    assert.equal(await figure.locator(".box").evaluate((box) => box.style.colorScheme), "dark");
    assert.ok(await figure.evaluate((element) => element.offsetHeight <= innerHeight), "it needs no scrolling");
  }
});

test("its default iframe shows the whole figure on a phone, and Pandoc leaves both snippets external", async (context) => {
  const dialog = await openDialog(await open(context, "other-origin"), "Embed");
  await getResultsAt(findFigure(dialog), 1);
  await dialog
    .page()
    .waitForFunction(
      (box) => box.value.includes("min-height"),
      await dialog.getByLabel("HTML to paste").elementHandle(),
    );
  const snippet = await dialog.getByLabel("HTML to paste").inputValue();
  assert.match(snippet, /<iframe [^>]*data-external="1"/);
  const post = await open(context, "http://blog.test/");
  await post.setContent(`<div style="max-width: 720px; margin: 0 12px">${snippet}</div>`);
  const figure = findFigure(post.frameLocator("iframe"));
  for (const width of [1000, 640, 430, 390, 320]) {
    await post.setViewportSize({ width, height: 800 });
    for (const step of [0, 100]) {
      await getResultsAt(figure, step);
      const [height, available] = await figure.evaluate((element) => [element.offsetHeight, innerHeight]);
      assert.ok(height <= available, `at ${width} px, a figure of ${height} px is in a frame of ${available} px`);
      if (width === 1000 || width === 390) assert.ok(available < 1.3 * height, `${available} px for ${height} px`);
    }
  }
  await dialog.getByLabel("A script").check();
  assert.match(await dialog.getByLabel("HTML to paste").inputValue(), /<script [^>]*data-external="1"/);
});

test("from a CDN that serves no pages, a link opens the scene in the host page", async (context) => {
  const page = await open(context, "http://blog.test/cdn-post");
  const figure = page.locator("bayescope-demo").last();
  const expected = await getResultsAt(figure, 12);
  await figure.getByRole("button", { name: "Share" }).click();
  const dialog = page.getByRole("dialog");
  const link = await dialog.getByRole("textbox").inputValue();
  assert.equal(link, await figure.evaluate((element) => element.link()));
  assert.equal(await page.locator('a[href*="cdn.test"]').count(), 0);
  await dialog.getByRole("tab", { name: "Embed" }).click();
  await getResultsAt(findFigure(dialog), 1);
  assert.match(
    await dialog.getByLabel("HTML to paste").inputValue(),
    /^<script type="module" src="http:..cdn.test.dist.element.js"/,
  );

  const recipient = await open(context, link);
  const linked = recipient.locator("bayescope-demo").last();
  await linked.locator(".figure").waitFor();
  assert.deepEqual(await getResultsAt(linked), expected);
  assert.notDeepEqual(await getResultsAt(findFigure(recipient)), expected);
});

test("when the scene changes under it, it shares the new scene, and never a mixture of the two", async (context) => {
  const page = await open(context, "other-origin");
  await loadTable(findFigure(page), "old,older\n1,2\n3,5\n4,4");
  const dialog = await openDialog(page, "Link");
  await dialog.getByLabel("Include my data").uncheck();
  await dialog.getByRole("tab", { name: "Files" }).click();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["x,y\n7,8\n9,6\n5,3\n2,1"], "new.csv"));
    return transfer;
  });
  await dialog.dispatchEvent("drop", { dataTransfer });
  await dialog.getByText("4 observations").waitFor();
  const saveCsv = async () => String(await clickAndDownload(page, dialog.getByRole("button", { name: "Save CSV" })));
  assert.equal(await saveCsv(), "x,y\r\n7,8\r\n9,6\r\n5,3\r\n2,1\r\n");
  await dialog.getByRole("tab", { name: "Link" }).click();
  assert.equal(await dialog.getByLabel("Include my data").isChecked(), false);

  // An export that is requested just as the scene changes is of the scene that the dialog shows.
  await dialog.getByRole("tab", { name: "Files" }).click();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await findFigure(page).evaluate((element) => {
    element.shadowRoot.querySelector("[aria-label=Undo]").click();
    return new Promise((resolve) => element.addEventListener("scene", () => resolve()));
  });
  assert.equal(await saveCsv(), "x,y\r\n7,8\r\n9,6\r\n5,3\r\n2,1\r\n");
});

test("a GIF shows its progress, can be cancelled, and comes with Markdown", async (context) => {
  const page = await open(context, "other-origin");
  page.on("download", () => assert.fail("a cancelled GIF was saved"));
  const dialog = await openDialog(page, "Image");
  await dialog.getByRole("radio", { name: "GIF" }).check();
  const [, link] = /^\[!\[.+\]\(bayescope-mv-gaussian-mean\.gif\)\]\((.+)\)$/.exec(
    await dialog.getByLabel("Markdown").inputValue(),
  );
  assert.equal(openScene(link).metadata().demo, "mv-gaussian-mean");
  await dialog.getByRole("button", { name: "Save GIF" }).click();
  await dialog.locator('progress[value^="0.1"]').waitFor();
  await dialog.getByRole("button", { name: "Cancel" }).dispatchEvent("click");
  await page.waitForTimeout(300);
  assert.equal(await dialog.locator(".dialog-status").innerText(), "");
  assert.deepEqual(page.errors, []);
});

test("every tab is reached by arrow keys and passes axe", async (context) => {
  const page = await open(context, "other-origin");
  await page.evaluate(axe.source);
  const dialog = await openDialog(page, "Link");
  for (const name of ["Link", "Embed", "Image", "Files"]) {
    assert.equal(await dialog.getByRole("tab", { selected: true }).innerText(), name);
    if (name === "Embed") await getResultsAt(findFigure(dialog), 1);
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await dialog.evaluate((node, runOnly) => axe.run(node, { runOnly }), tags);
    assert.deepEqual(
      violations.map(({ id, nodes }) => [name, id, nodes[0].html]),
      [],
    );
    await page.keyboard.press("ArrowRight");
  }
});
