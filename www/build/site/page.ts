// What every page has around its content: the head, the top bar and the footer.

import type { Language } from "../../src/i18n/texts.ts";
import { getEngineAssetName } from "../engine-name.ts";
import { escapeHtml } from "./markdown.ts";
import { NAME, renderMessage } from "./messages.ts";
import { PREVIEW_SIZE } from "./preview.ts";

/** Link previews need absolute URLs, which only the publisher knows. */
const SITE = process.env.BAYESCOPE_SITE?.replace(/\/*$/, "/");

export interface Page {
  /** From the site's root, ending in `/` unless it is empty. */
  directory: string;
  /** Whether `directory` has a preview.png. Otherwise the page uses the front page's. */
  hasOwnPreview?: boolean;
  /** The demo of the page's first figure. Its engine downloads beside element.js, and not after it. */
  firstDemo?: string;
  title(language: Language): string;
  description(language: Language): string;
  content: string;
}

function renderHead({ directory, hasOwnPreview, firstDemo, title, description }: Page, root: string): string {
  const renderMeta = (kind: string, name: string, content: string | number): string =>
    `<meta ${kind}="${name}" content="${escapeHtml(String(content))}">`;
  // A preview is fetched without the user's language, so it has both.
  const card = {
    type: "website",
    site_name: NAME,
    title: `${title("en")} | ${title("ja")}`,
    description: description("en"),
    ...(SITE && { url: SITE + directory }),
    image: `${SITE ?? root}${hasOwnPreview ? directory : ""}preview.png`,
    "image:width": PREVIEW_SIZE.width,
    "image:height": PREVIEW_SIZE.height,
  };
  const getTabTitle = (language: Language): string =>
    escapeHtml(directory ? `${title(language)} · ${NAME}` : `${NAME} · ${title(language)}`);
  const renderFontPreload = (file: string): string =>
    `<link rel="preload" as="font" crossorigin href="${root}${file}.woff2">`;
  const enginePreload = firstDemo
    ? `<link rel="preload" as="fetch" crossorigin fetchpriority="low" href="${root}${getEngineAssetName(firstDemo)}.wasm">`
    : "";
  return `<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title data-en="${getTabTitle("en")}" data-ja="${getTabTitle("ja")}">${getTabTitle("en")}</title>
${renderMeta("name", "description", description("en"))}${renderMeta("name", "twitter:card", "summary_large_image")}
${Object.entries(card)
  .map(([name, content]) => renderMeta("property", `og:${name}`, content))
  .join("\n")}
<link rel="icon" href="${root}site/icon.svg">${renderFontPreload("site/serif-400")}${renderFontPreload("site/serif-600")}
<script src="${root}site/site.js"></script><link rel="stylesheet" href="${root}site/site.css">
<script type="module" src="${root}element.js"></script>${enginePreload}`;
}

const renderLanguageOption = (language: Language, name: string): string =>
  `<label class="choose-${language}" lang="${language}"><input class="visually-hidden" type="radio" name="language" value="${language}" autocomplete="off"${language === "en" ? " checked" : ""}>${name}</label>`;

const LINKED_PAGES = ["analyze", "gallery", "reference", "lecturers"];

const renderPageLinks = (root: string): string =>
  LINKED_PAGES.map((name) => `<a class="page-link" href="${root}${name}/">${renderMessage(`link.${name}`)}</a>`).join(
    "",
  );

export function renderPage(page: Page): string {
  const root = page.directory ? "../" : "./";
  return `<!doctype html>
<html lang="en"><head>${renderHead(page, root)}</head><body>
<header class="top"><a class="brand" href="${root}"><img src="${root}site/icon.svg" alt="" width="26" height="26">${NAME}</a>
<a href="${page.directory && root}#contents">${renderMessage("contents")}</a>${renderPageLinks(root)}
<fieldset><legend class="visually-hidden">${renderMessage("language")}</legend>${renderLanguageOption("en", "English")}${renderLanguageOption("ja", "日本語")}</fieldset></header>
<main>${page.content}</main>
<footer class="bottom"><p class="page-links">${renderPageLinks(root)}</p><p>${renderMessage("footer.sources")} <a href="${page.directory && root}#credits">${renderMessage("credits")}</a></p><p>${renderMessage("footer.privacy")}</p></footer>
</body></html>
`;
}
