import assert from "node:assert/strict";
import { test } from "node:test";
import MarkdownIt from "markdown-it";
import { createIframeSnippet, createMarkdownSnippet, createScriptSnippet } from "../../www/src/share/snippets.ts";

const markdown = new MarkdownIt();
const TITLE = '"><script>alert(1)</script> & [a](b) *c*';
const embedding = {
  siteUrl: "https://example.org/bayescope/",
  scriptUrl: "https://example.org/bayescope/element.js",
  scene: "AQIDz",
  title: TITLE,
  attributes: [
    ["panels", "data,posterior"],
    ["autoplay", ""],
  ],
  height: 480,
};
const readAttribute = (html, name) => markdown.utils.unescapeAll(new RegExp(` ${name}="([^"]*)"`).exec(html)[1]);

test("the iframe's URL carries the attributes and the scene, and its title stays text", () => {
  const snippet = createIframeSnippet(embedding);
  const url = new URL(readAttribute(snippet, "src"));
  assert.deepEqual(
    [url.pathname, url.searchParams.get("panels"), url.searchParams.has("autoplay"), url.hash],
    ["/bayescope/embed/", "data,posterior", true, "#AQIDz"],
  );
  assert.equal(readAttribute(snippet, "title"), TITLE);
});

test("the script snippet loads the documented entry script", () => {
  const snippet = createScriptSnippet(embedding);
  assert.equal(readAttribute(snippet, "src"), "https://example.org/bayescope/element.js");
  assert.equal(readAttribute(snippet, "scene"), "AQIDz");
});

test("the Markdown snippet parses as one linked image", () => {
  const link = "https://example.org/a_(b/#AQIDz";
  const [{ children }] = markdown.parseInline(createMarkdownSnippet(TITLE, "figure.gif", link), {});
  assert.deepEqual(
    children.map(({ type }) => type),
    ["link_open", "image", "link_close"],
  );
  assert.deepEqual([children[0].attrGet("href"), children[1].attrGet("src")], [link, "figure.gif"]);
});
