// A user's name cannot reorder the text around it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createMessage, Texts } from "../../www/src/i18n/texts.ts";

const texts = new Texts("en", [{ plain: "{0}", caption: "{0}: from {1} to {2}" }]);
const createCaption = (name) => createMessage("caption", createMessage("plain", name), 12, 345);

test("no bidi control reaches composed text", () => {
  // The twelve characters with the property Bidi_Control in Unicode's PropList.txt.
  for (const control of "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069") {
    assert.equal(texts.format(createCaption(`a${control}b`)), "ab: from 12 to 345");
    assert.deepEqual(texts.formatRuns(createMessage("plain", `a${control}b`)), ["ab"]);
  }
});

test("a right-to-left name is isolated, and cannot end its isolate", () => {
  assert.equal(texts.format(createCaption("גו\u2069\u2029בה")), "\u2068גו בה\u2069\u200e: from 12 to 345");
});

test("a name that stands alone is exported verbatim", () => {
  for (const name of ["גובה", "a\u200fb"]) assert.equal(texts.format(createMessage("plain", name)), name);
});
