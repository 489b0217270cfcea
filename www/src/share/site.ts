// Where an element's links point: to a published site if one serves pages, and otherwise to the page that holds it.
//
// The script's directory is a site only if it serves HTML. A CDN sends HTML as text, and a bundler copies none.

const HOST_PAGE_FRAGMENT = /^#bayescope-(\d+)=(.+)/;

let probe: Promise<void> | undefined;
let verifiedDirectory: string | undefined;

const isHttp = (url: string): boolean => /^https?:/.test(url);
const getElementIndex = (element: Element): number =>
  [...document.querySelectorAll<Element>("bayescope-demo")].indexOf(element);

/** The published site's URL, ending in `/`. Without a `site` attribute, it is unknown until `probeSite` resolves. */
export function getSiteUrl(element: Element): string | undefined {
  const href = element.getAttribute("site")?.replace(/\/*$/, "/") ?? verifiedDirectory;
  const url = href && Object.assign(document.createElement("a"), { href }).href;
  return url && isHttp(url) ? url : undefined;
}

/** Checks, once for the page, whether the script's `directory` serves the site. It never rejects. */
export async function probeSite(element: Element, demo: string, directory: string | undefined): Promise<void> {
  if (!directory || element.hasAttribute("site") || verifiedDirectory) return;
  if ([demo, "embed"].some((page) => location.href.startsWith(`${directory}${page}/`))) {
    verifiedDirectory = directory;
    return;
  }
  probe ??= fetch(`${directory}embed/`)
    .then(async (response) => {
      // A directory listing and an application's fallback page are HTML too.
      const isHtml = response.headers.get("Content-Type")?.includes("text/html");
      if (isHtml && (await response.text()).includes("<title>Bayescope</title>")) verifiedDirectory = directory;
    })
    .catch(() => {
      // An unreachable directory is no site, and links fall back to the host page.
    });
  await probe;
}

/** What precedes the scene in a link. It is undefined if neither a site nor this page can open one. */
export async function getLinkPrefix(element: Element, demo: string, directory?: string): Promise<string | undefined> {
  await probeSite(element, demo, directory);
  const site = getSiteUrl(element);
  if (site) return `${site}${demo}/#`;
  const [page] = location.href.split("#");
  if (!isHttp(page)) return;
  if (element.hasAttribute("address")) return `${page}#`;
  const index = getElementIndex(element);
  return index < 0 ? undefined : `${page}#bayescope-${index}=`;
}

/** The scene that this page's URL holds for `element`, if any. */
export function readHostPageScene(element: Element): string | undefined {
  const [, index, scene] = HOST_PAGE_FRAGMENT.exec(location.hash) ?? [];
  return Number(index) === getElementIndex(element) ? scene : undefined;
}
