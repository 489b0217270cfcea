// Downloads string tables, each once for the page.

import { "ui.retry" as retryEn, "ui.unreachable" as unreachableEn } from "../../content/element/en.json";
import { "ui.retry" as retryJa, "ui.unreachable" as unreachableJa } from "../../content/element/ja.json";
import { assets, memoizeAsync } from "../engine/assets.ts";
import { type Language, type StringTable, Texts } from "../i18n/texts.ts";
import { throwDownloadError } from "./download-error.ts";

const fetchTable = memoizeAsync<StringTable>(assets.fetchTexts);

export const loadTable = (table: string, language: Language): Promise<StringTable> =>
  fetchTable(`${table}.${language}`).catch(throwDownloadError);

/** Without the deferred strings. Looking one of those up calls `onMissingKey`. */
export async function loadFirstFrameTexts(language: Language, demo: string, onMissingKey: () => void): Promise<Texts> {
  return new Texts(language, [await loadTable(demo, language)], onMissingKey);
}

/** Without `demo`, only the strings that all demos share. */
export async function loadAllTexts(language: Language, demo?: string): Promise<Texts> {
  const names = demo ? [demo, `${demo}.deferred`] : ["common"];
  return new Texts(language, await Promise.all(names.map((name) => loadTable(name, language))));
}

/** The strings that report a failed download of the tables themselves. */
export const getFallbackTexts = (language: Language): Texts =>
  new Texts(language, [
    language === "ja"
      ? { "ui.unreachable": unreachableJa, "ui.retry": retryJa }
      : { "ui.unreachable": unreachableEn, "ui.retry": retryEn },
  ]);
