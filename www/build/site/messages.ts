// Every page holds both languages, and its style sheet shows one.

import { LANGUAGES, type Language } from "../../src/i18n/texts.ts";
import { readStrings } from "../texts.ts";
import { renderInline } from "./markdown.ts";

export const NAME = "Bayescope";

export const renderBilingual = (render: (language: Language) => string, tag: "span" | "div" = "span"): string =>
  LANGUAGES.map((language) => `<${tag} class="in-${language}" lang="${language}">${render(language)}</${tag}>`).join(
    "",
  );

export function getMessage(key: string, language: Language, table = "site"): string {
  const message = readStrings(table, language)[key];
  if (!message) throw new Error(`www/content/${table}/${language}.json lacks "${key}"`);
  return message;
}

/** A table's entry as HTML. */
export const renderMessage = (key: string, table = "site"): string =>
  renderBilingual((language) => {
    const html = renderInline(getMessage(key, language, table));
    // Japanese names in English prose need their own font and voice.
    return language === "ja" ? html : html.replace(/[\u3040-\u9fff]+/g, '<span lang="ja">$&</span>');
  });
