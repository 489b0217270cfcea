import assert from "node:assert/strict";
import { test } from "node:test";
import { parseDemoCode, parseLinkLanguage } from "../../www/src/engine/link-header.js";
import { openLink, openSession } from "../support/engine.mjs";

test("the demo code is the second byte, whatever the version and the third byte", () => {
  for (const version of [1, 2, 251]) {
    for (let code = 0; code < 256; code++) {
      for (const next of [0, 64, 128, 255]) {
        assert.equal(parseDemoCode(` ${Buffer.of(version, code, next).toString("base64url")}z`), code);
      }
    }
  }
});

test("text that is not a link has no demo code", () => {
  for (const text of ["", "A", "AQ", "A?Q", "見出し", "%41%51"]) assert.ok(Number.isNaN(parseDemoCode(text)), text);
});

const VERSION_1_LINKS = [
  "AQEABwABMAEwAbIJAcAlAfAEAQABAAAAAKiGsRgz",
  "AQEBBwABMAEwAbIJAcAlAfAEAQABAAAAAHxswoMz",
  "AQECBwABMAEwAbIJAcAlAfAEAQABAAAAAEFVJ_Uz",
];

test("the site and the engine agree on a link's language", () => {
  const session = openSession("bernoulli");
  const newLinks = ["", "en", "ja"].flatMap((language) => [0, 7].map((step) => session.link(step, language, true)));
  for (const link of [...newLinks, ...VERSION_1_LINKS]) {
    const opened = openLink(link);
    assert.equal(parseLinkLanguage(link), opened.linkedLanguage(), link);
    opened.free();
  }
  assert.deepEqual(VERSION_1_LINKS.map(parseLinkLanguage), [undefined, "en", "ja"]);
});

test("a heading's anchor names no language", () => {
  for (const anchor of ["", "try", "prediction", "見出し"]) assert.equal(parseLinkLanguage(anchor), undefined);
});
