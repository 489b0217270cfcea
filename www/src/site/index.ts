// The site's script. It runs before the page is painted, so that the right language shows in the first paint.

import { readUrlLink } from "../element/address.ts";
import { ignoreDisplayedError } from "../figure/rejections.ts";
import { connectHighlights } from "./highlights.ts";
import { chooseLanguage, connectLanguageSwitch } from "./language.ts";
import { connectQuestions } from "./questions.ts";
import { applySceneChange, connectFigureLanguages } from "./scene-change.ts";

function connectSceneLinks(): void {
  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest<HTMLElement>("a[data-scene]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    applySceneChange(JSON.parse(link.dataset.scene ?? "")).catch(ignoreDisplayedError);
  });
}

/** A link with a scene opens on the workbench. After a reload or Back, the browser restores the scroll position. */
function scrollToLinkedScene(): void {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (readUrlLink() && navigation.type === "navigate")
    document.querySelector("bayescope-demo[address]")?.scrollIntoView();
}

document.documentElement.classList.add("scripted");
chooseLanguage();

addEventListener("DOMContentLoaded", () => {
  connectLanguageSwitch();
  connectFigureLanguages();
  connectHighlights();
  connectSceneLinks();
  connectQuestions();
  scrollToLinkedScene();
});
