// The page that an iframe shows: one figure, set up from the URL, which communicates with its parent through `postMessage`.

import { readUrlLink } from "../element/address.ts";
import { DECLARATION_ATTRIBUTES, VIEW_ATTRIBUTES } from "../element/attributes.ts";

/** `src` and `site` are not among them: a URL must never make the browser fetch anything, or link elsewhere. */
const QUERY_ATTRIBUTES = ["demo", "columns", ...DECLARATION_ATTRIBUTES, ...VIEW_ATTRIBUTES, "lang", "autoplay"];

const query = new URLSearchParams(location.search);
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const figure = document.createElement("bayescope-demo");
const postToParent = (type: string, detail: object): void => parent.postMessage({ bayescope: type, ...detail }, "*");

function applyTheme(): void {
  const theme = query.get("theme")?.match(/^(light|dark)$/)?.[0] ?? (darkScheme.matches ? "dark" : "light");
  figure.setAttribute("theme", theme);
  // A browser puts a backdrop in the frame's own scheme behind a frame whose scheme differs from its parent's.
  document.documentElement.style.colorScheme = theme;
}

function applyUrlLink(): void {
  const link = readUrlLink();
  if (link) figure.setAttribute("scene", link);
}

for (const name of QUERY_ATTRIBUTES) if (query.has(name)) figure.setAttribute(name, query.get(name) ?? "");
applyTheme();
darkScheme.addEventListener("change", applyTheme);
applyUrlLink();
addEventListener("hashchange", applyUrlLink);

for (const type of ["step", "scene", "reveal"]) {
  figure.addEventListener(type, (event) =>
    postToParent(type, { ...(event as CustomEvent).detail, steps: figure.steps }),
  );
}
new ResizeObserver(() => postToParent("height", { height: Math.ceil(figure.getBoundingClientRect().height) })).observe(
  figure,
);
addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  const reportError = ({ message }: Error): void => postToParent("error", { message });
  if (data?.bayescope === "seek") figure.seek(data.step).catch(reportError);
  else if (data?.bayescope === "setParameters") figure.setParameters(data.parameters).catch(reportError);
  else if (data?.bayescope === "reveal") figure.reveal().catch(reportError);
  else if (data?.bayescope === "play") figure.play();
  else if (data?.bayescope === "pause") figure.pause();
});

document.querySelector("main")?.append(figure);
