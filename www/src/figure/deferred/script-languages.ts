// The languages in which a demo has a script. The build derives them from the templates.

import catalog from "../../../generated/script-languages.json";
import type { ScriptLanguage } from "../../share/scripts/index.ts";

export const getScriptLanguages = (demo: string): ScriptLanguage[] =>
  (catalog as Record<string, string[]>)[demo] as ScriptLanguage[];
