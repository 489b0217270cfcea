// The strings that a first frame paints are in the table that it downloads.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Texts } from "../../www/src/i18n/texts.ts";
import { demos, openSession } from "../support/engine.mjs";
import { resolveAssetPath } from "../support/server.mjs";

const findMessages = (value) =>
  typeof value !== "object" || !value || ArrayBuffer.isView(value)
    ? []
    : value.args
      ? [value]
      : Object.values(value).flatMap(findMessages);

test("no default scene or preset looks up a deferred string", () => {
  const missing = new Set();
  for (const { id } of demos) {
    const table = JSON.parse(readFileSync(resolveAssetPath(`texts/${id}.en.json`)));
    const session = openSession(id);
    for (const preset of ["", ...session.metadata().presets]) {
      session.loadPreset(preset);
      const { notes, observations, controls } = session.metadata();
      const { panels, status } = session.frame(0);
      for (const message of findMessages([
        panels,
        status,
        notes,
        observations,
        controls.filter(({ primary }) => primary),
      ])) {
        new Texts("en", [table], () => missing.add(`${id}: ${JSON.stringify(message)}`)).format(message);
      }
    }
    session.free();
  }
  assert.deepEqual([...missing], []);
});
