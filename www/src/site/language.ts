// Chooses the page's language: the URL's, else the one last shown in this tab, else the user's choice, else the browser's.

import { parseLinkLanguage } from "../engine/link-header.js";
import type { Language } from "../i18n/texts.ts";

const STORAGE_KEY = "bayescope-language";

type StorageName = "localStorage" | "sessionStorage";

const parseLanguage = (tag?: string | null): Language | undefined =>
  /^(en|ja)\b/.exec(tag?.toLowerCase() ?? "")?.[1] as Language | undefined;

const readLinkLanguage = (): Language | undefined => parseLinkLanguage(location.hash.slice(1));

/** Stores `language`, if it is defined, and returns the stored one. */
function syncStorage(name: StorageName, language?: Language): Language | undefined {
  try {
    if (language) window[name].setItem(STORAGE_KEY, language);
    return parseLanguage(window[name].getItem(STORAGE_KEY));
  } catch {
    // A sandboxed page has no storage.
    return language;
  }
}

const getButtons = (): NodeListOf<HTMLInputElement> => document.querySelectorAll("input[name=language]");

function showLanguage(language = document.documentElement.lang): void {
  document.documentElement.lang = language;
  document.title = document.querySelector("title")?.dataset[language] ?? "";
  for (const button of getButtons()) button.checked = button.value === language;
}

export function chooseLanguage(): void {
  // `?lang=` counts as the user's choice. A link's language is its sender's, so it lasts only in this tab.
  const queryLanguage = parseLanguage(new URLSearchParams(location.search).get("lang"));
  const chosenLanguage = syncStorage("localStorage", queryLanguage);
  const tabLanguage = syncStorage("sessionStorage", readLinkLanguage() ?? queryLanguage);
  showLanguage(tabLanguage ?? chosenLanguage ?? navigator.languages.map(parseLanguage).find(Boolean));
  addEventListener("hashchange", () => showLanguage(syncStorage("sessionStorage", readLinkLanguage())));
}

export function connectLanguageSwitch(): void {
  showLanguage();
  for (const button of getButtons()) {
    button.addEventListener("change", () => {
      for (const name of ["localStorage", "sessionStorage"] as const) syncStorage(name, parseLanguage(button.value));
      showLanguage(button.value);
      // Left in the URL, it would undo the choice on a reload.
      const url = new URL(location.href);
      url.searchParams.delete("lang");
      if (url.href !== location.href) history.replaceState(history.state, "", url);
    });
  }
}
