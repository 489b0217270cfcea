// Connects an element to its page: language, theme, visibility, keys, dropped tables and links in the URL.

import { detectPageLanguage, observeNearViewport, observePage } from "../figure/environment.ts";
import type { Figure } from "../figure/figure.ts";
import { readHostPageScene } from "../share/site.ts";
import type { ControllerListener } from "./controller.ts";
import { listenForTableInput } from "./drop-and-paste.ts";
import { isolateKeys } from "./key-isolation.ts";
import type { SceneLink } from "./scene-link.ts";
import type { SettingsLoader } from "./settings-loader.ts";
import type { ShadowContainer } from "./shadow-container.ts";
import type { UrlSync } from "./url-sync.ts";

interface PageHost {
  readonly element: HTMLElement;
  readonly figure?: Figure;
  readonly isOnSite: boolean;
  readonly listener: ControllerListener;
  readonly container: ShadowContainer;
  readonly settings: SettingsLoader;
  readonly link: SceneLink;
  readonly urlSync: UrlSync;
  isVisible: boolean;
  refresh(): void;
  importTable(input: File[] | File | string): void;
}

/** Listens until `signal` is aborted. */
export function listenToPage(host: PageHost, signal: AbortSignal): void {
  const { element, listener, settings, link, urlSync } = host;
  let pageLanguage = detectPageLanguage(element);
  const onPageChange = (): void => {
    const previousLanguage = pageLanguage;
    pageLanguage = detectPageLanguage(element);
    // A user who switches the page's language overrides the link's.
    if (pageLanguage !== previousLanguage && pageLanguage !== settings.linkedLanguage) {
      settings.linkedLanguage = undefined;
      link.update();
    }
    host.refresh();
  };
  observePage(element, signal, onPageChange, (isVisible) => {
    host.isVisible = isVisible;
    host.figure?.player.setVisible(isVisible);
  });
  // Either attribute may change the custom properties.
  const styleObserver = new MutationObserver(onPageChange);
  styleObserver.observe(element, { attributeFilter: ["style", "class"] });
  signal.addEventListener("abort", () => styleObserver.disconnect());

  isolateKeys(element, signal);
  listenForTableInput(element, signal, {
    acceptsData() {
      const metadata = host.figure?.player.metadata;
      return Boolean(metadata?.schema && !metadata.exercise.locksData);
    },
    ownsPage: () => host.isOnSite,
    onDragChange: (isOver) => host.container.setDropHint(isOver ? host.figure?.texts.format("ui.drop") : undefined),
    onTable: (input) => host.importTable(input),
  });

  const followHostPageLink = (): void => {
    const hostPageLink = readHostPageScene(element);
    if (!hostPageLink) return;
    listener.onOpenRequest(hostPageLink);
    element.scrollIntoView();
  };
  addEventListener("hashchange", followHostPageLink, { signal });
  if (host.isOnSite) {
    urlSync.connect(element, signal, (urlLink) => listener.onOpenRequest(urlLink || link.attribute));
    if (urlSync.hasLink) listener.onNeeded();
  } else if (!link.last) followHostPageLink();
  observeNearViewport(element, signal, listener.onNeeded);
}
