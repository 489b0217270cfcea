// The element's life cycle: what it downloads and when, and how it reports and survives a failure.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { holdPrefetch, launchChromium, openWatchedPage } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

/** Requests whose URL matches get a 503. */
let unavailable;
const server = await startServer({
  pages: { "/blank": '<!doctype html><html lang="en"><script type="module" src="/dist/element.js"></script><body>' },
  intercept: (request, response) => unavailable?.test(request.url) && response.writeHead(503).end(),
});
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

async function openEmbed(t, attributes, initScript) {
  unavailable = undefined;
  const page = await openWatchedPage(t, browser, { reducedMotion: "reduce", viewport: { width: 1000, height: 1300 } });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  if (initScript) await page.addInitScript(initScript);
  await page.goto(`${server.url}blank`);
  await page.evaluate((html) => document.body.setHTMLUnsafe(html), `<bayescope-demo ${attributes}></bayescope-demo>`);
  const figure = page.locator("bayescope-demo");
  const waitForOutcome = () =>
    figure.evaluate(async (element) => [await element.ready.catch(({ message }) => message), element.state]);
  const click = (name) => figure.getByRole("button", { name, exact: true }).click();
  return { page, figure, requests, waitForOutcome, click };
}

test("the element can be imported without a DOM", async () => {
  await import("../../dist/element.js");
  await import("../../dist/bundler/element.js");
  assert.equal(globalThis.customElements, undefined);
});

test("the state goes from idle through loading to ready or failed, and back", async (t) => {
  const { page } = await openEmbed(t, 'demo="poisson"');
  const states = await page.evaluate(async () => {
    const element = document.createElement("bayescope-demo");
    const states = [element.state];
    for (const demo of ["bernoulli", "no-such-demo", "bernoulli"]) {
      element.setAttribute("demo", demo);
      const { ready } = element;
      document.body.append(element);
      states.push(element.state);
      states.push(
        `${await ready.then(
          () => "resolved",
          ({ message }) => message,
        )} ${element.state}`,
      );
    }
    return states;
  });
  const failure = "There is no demo called “no-such-demo”. failed";
  assert.deepEqual(states, ["idle", "loading", "resolved ready", "loading", failure, "loading", "resolved ready"]);
});

test("after a failed `src`, `ready` says why and every method works", async (t) => {
  const { figure, waitForOutcome } = await openEmbed(t, 'demo="poisson" src="/data/absent.csv"');
  const [message, state] = await waitForOutcome();
  assert.match(message, /absent\.csv.*404/);
  assert.equal(state, "ready");
  const results = await figure.evaluate(async (element) => {
    await element.seek(4);
    await Promise.all([element.link(), element.export("json")]);
    const { n } = await element.results();
    await element.load(new File(["count\n3\n1\n4"], "counts.csv"));
    await element.ready;
    const { data, columnNames } = await element.results();
    return { n, data: [...data[0]], columnNames };
  });
  assert.deepEqual(results, { n: 4, data: [3, 1, 4], columnNames: ["count"] });
});

test("each failed download is reported, and succeeds when tried again", async (t) => {
  const { page, figure, waitForOutcome, click } = await openEmbed(t, 'demo="bernoulli"');
  await waitForOutcome();
  async function failThenRetry(pattern, trigger, expected) {
    unavailable = pattern;
    await trigger();
    await figure.getByRole("alert").getByText("could not be downloaded").waitFor();
    unavailable = undefined;
    await click("Try again");
    await expected.waitFor();
    assert.equal(await figure.locator(".error").count(), 0);
  }
  await failThenRetry(/deferred/, () => figure.getByText("Numbers").click(), figure.locator("dd").first());
  await failThenRetry(/texts\/data\./, () => click("Type or paste values"), figure.locator("textarea"));
  await failThenRetry(/texts\/share\./, () => click("Share"), figure.getByRole("dialog"));
  await page.keyboard.press("Escape");
  const switchLanguage = () => figure.evaluate((element) => element.setAttribute("lang", "ja"));
  await failThenRetry(/\.ja\./, switchLanguage, figure.getByRole("button", { name: "共有" }));
});

test("a browser without WebAssembly, or without SIMD, is told which browsers work", async (t) => {
  for (const initScript of ["delete globalThis.WebAssembly", "WebAssembly.validate = () => false"]) {
    const { figure, waitForOutcome } = await openEmbed(t, 'demo="bernoulli"', initScript);
    assert.match((await waitForOutcome()).join(), /needs WebAssembly.*Safari 16\.4.*failed$/);
    assert.match(await figure.getByRole("alert").innerText(), /needs WebAssembly/);
    assert.equal(await figure.getByRole("button").count(), 0);
  }
});

test("running out of memory is named as the cause, and starting again restores the last scene", async (t) => {
  const { figure, waitForOutcome, click } = await openEmbed(t, 'demo="bernoulli"', holdPrefetch);
  await waitForOutcome();
  const messages = await figure.evaluate(async (element) => {
    await runHeldTimers();
    await element.seek(7);
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request, transfer) {
      if (request.method !== "frame") return postMessage.call(this, request, transfer);
      Worker.prototype.postMessage = postMessage;
      const crash = { sessions: [request.session], message: "unreachable", isOutOfMemory: true };
      setTimeout(() => this.onmessage({ data: { id: request.id, crash } }));
    };
    const getMessage = (promise) => promise.catch(({ message }) => message);
    return [await getMessage(element.seek(9)), await getMessage(element.results())];
  });
  for (const message of [...messages, await figure.getByRole("alert").innerText()])
    assert.match(message, /out of memory/);
  await click("Start again");
  assert.equal(await figure.evaluate(async (element) => (await element.results()).n), 7);
});

test("deferred code waits for the user, and the math font for an equation", async (t) => {
  const { page, figure, requests, waitForOutcome } = await openEmbed(t, 'demo="gaussian-mixture"');
  const hasRequested = (pattern) => requests.some((url) => pattern.test(url));
  await waitForOutcome();
  await page.waitForLoadState("networkidle");
  assert.deepEqual([hasRequested(/deferred/), hasRequested(/woff2/)], [false, false]);
  assert.doesNotMatch(await figure.locator(".figure").textContent(), /[\u{1d400}-\u{1d7ff}]/u);
  await figure.getByText("Numbers").click();
  await figure.locator("dd").first().waitFor();
  assert.deepEqual([hasRequested(/deferred/), hasRequested(/woff2/)], [true, false]);
  await figure.getByText("Equations").click();
  await page.waitForFunction(() => [...document.fonts].some(({ status }) => status === "loaded"));
});

test("a figure keeps its scene when it first needs a patch of the engine, even if that fails once", async (t) => {
  const { figure, requests, waitForOutcome, click } = await openEmbed(t, 'demo="bernoulli"', holdPrefetch);
  await waitForOutcome();
  await figure.evaluate((element) => element.seek(7));
  assert.ok(!requests.some((url) => url.includes(".patch")));

  unavailable = /\.patch/;
  const getStep = () => figure.evaluate((element) => element.getParameters().then(() => element.step, String));
  assert.match(await getStep(), /503/);
  assert.ok(
    requests.some((url) => url.includes(".patch2.")),
    "after its first frame a figure requests every patch at once",
  );
  unavailable = undefined;
  await click("Start again");
  assert.equal(await getStep(), 7);
});
