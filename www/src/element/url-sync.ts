// Keeps the scene in the page's URL and follows the browser's history, for an element with the `address` attribute.

import { readUrlLink } from "./address.ts";

/** Safari throws after 100 calls of `replaceState` in 30 seconds. */
const WRITE_INTERVAL_MS = 350;

const getStorageKey = (): string => `bayescope-link:${location.pathname}`;

/** A sandboxed page may use neither its history nor its storage, and the figure works without them. */
function tryUnlessSandboxed<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export class UrlSync {
  /** History entries that differ only by a jump to a heading share this id, and so share one scene. */
  #sceneId?: number;
  /** What the URL should hold. It is empty until the user changes a scene that no link opened. */
  #link = "";
  #throttleTimer?: ReturnType<typeof setTimeout>;

  get hasLink(): boolean {
    return this.#link !== "";
  }

  /** Calls `openLink` when the URL names another scene. */
  connect(element: Element, signal: AbortSignal, openLink: (link: string) => void): void {
    this.#sceneId = history.state?.bayescope ?? Math.random();
    this.#link = this.#takeSavedLink() || readUrlLink();
    this.#writeEntry();
    const onHashChange = (): void => {
      const entryId: number | undefined = history.state?.bayescope;
      const link = readUrlLink();
      if (entryId ? entryId !== this.#sceneId : link) {
        this.#sceneId = entryId ?? Math.random();
        this.#link = link;
        openLink(link);
        // For Back and Forward, the browser restores the scroll position.
        if (!entryId) element.scrollIntoView();
      }
      this.#writeEntry();
    };
    addEventListener("hashchange", onHashChange, { signal });
    // A reload takes its URL before `pagehide`, so the last change goes through storage.
    const saveLink = (): void => sessionStorage.setItem(getStorageKey(), `${this.#link} ${location.hash}`);
    addEventListener("pagehide", () => tryUnlessSandboxed(saveLink), { signal });
    signal.addEventListener("abort", () => {
      this.#link = "";
    });
  }

  readLink(): string {
    return this.#link || readUrlLink();
  }

  /** Writes `link` at once, unless the last write was within `WRITE_INTERVAL_MS`. */
  writeLink(link: string): void {
    this.#link = link;
    if (this.#throttleTimer || !link || location.hash === `#${link}`) return;
    this.#writeEntry();
    this.#throttleTimer = setTimeout(() => {
      this.#throttleTimer = undefined;
      // If the user has navigated meanwhile, the pending `hashchange` decides what the new entry holds.
      if (history.state?.bayescope === this.#sceneId) this.writeLink(this.#link);
    }, WRITE_INTERVAL_MS);
  }

  #writeEntry(): void {
    const url = this.#link ? `${location.pathname}${location.search}#${this.#link}` : undefined;
    tryUnlessSandboxed(() => history.replaceState({ ...history.state, bayescope: this.#sceneId }, "", url));
  }

  /** The link that this page had when it was last hidden, if the user has reloaded it or come back to it. */
  #takeSavedLink(): string | undefined {
    return tryUnlessSandboxed(() => {
      const [link, hash] = sessionStorage.getItem(getStorageKey())?.split(" ") ?? [];
      sessionStorage.removeItem(getStorageKey());
      const [{ type }] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
      return type === "reload" || (type === "back_forward" && hash === location.hash) ? link : undefined;
    });
  }
}
