// Finds the languages in which each demo has a script, so that the element knows them without the scripts chunk.

import { writeFileSync } from "node:fs";
import { listLanguages, type ScriptLanguage } from "../src/share/scripts/index.ts";
import type { ScriptInput } from "../src/share/scripts/template.ts";
import { demos, openSession } from "./engines.js";
import { GENERATED } from "./options.ts";

function listDemoLanguages(demo: string): ScriptLanguage[] {
  const session = openSession(demo);
  const results = session.results(0);
  session.free();
  return listLanguages({ ...results, demo, initial: results } as unknown as ScriptInput);
}

export function writeScriptCatalog(): void {
  const languages = Object.fromEntries(demos.map(({ id }) => [id, listDemoLanguages(id)]));
  writeFileSync(`${GENERATED}/script-languages.json`, JSON.stringify(languages));
}
