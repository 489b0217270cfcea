// The gallery: live embeds, each beside the HTML that produces it.

import type { Attributes } from "../../src/element/attributes.ts";
import type { Language } from "../../src/i18n/texts.ts";
import type { AttributeList } from "../../src/share/figure-attributes.ts";
import { createEmbedUrl, formatAttribute } from "../../src/share/snippets.ts";
import { openDeclaredScene } from "../declared-scene.ts";
import { escapeHtml } from "./markdown.ts";
import { getMessage, renderBilingual, renderMessage } from "./messages.ts";

/** The page's script replaces it with the URL that serves the page. */
const PLACEHOLDER_SITE = "https://example.org/bayescope/";

interface Example {
  id: string;
  /** `getText` looks up the strings `gallery.<id>.<name>`. */
  getAttributes(getText: (name: string) => string): Attributes;
  /** The figure's approximate height in pixels. */
  height: number;
  isIframe?: boolean;
}

const EXAMPLES: Example[] = [
  {
    id: "own-data",
    height: 460,
    getAttributes: (getText) => ({
      demo: "gaussian-mean",
      data: "31.2, 28.4, 35.1, 33.0, 29.7, 36.3, 32.5, 34.8",
      parameters: '{"prior-mean": 30, "prior-sd": 5}',
      heading: getText("heading"),
      labels: getText("labels"),
      panels: "posterior",
      controls: "timeline",
    }),
  },
  {
    id: "sliders",
    height: 460,
    getAttributes: () => ({
      demo: "bernoulli",
      data: "1 0 1 1 1 0 1 1 0 1",
      parameters: '{"prior-a": 2, "prior-b": 2}',
      panels: "posterior",
      controls: "prior-a,prior-b",
      hide: "notes,history",
    }),
  },
  {
    id: "annotation",
    height: 420,
    getAttributes: (getText) => ({
      demo: "bernoulli",
      preset: "wrong-prior",
      step: "50",
      panels: "posterior",
      controls: "timeline",
      hide: "history",
      annotations: `[{"panel": "posterior", "x": 0.51, "text": ${JSON.stringify(getText("text"))}}]`,
    }),
  },
  {
    id: "exercise",
    height: 520,
    getAttributes: (getText) => ({
      demo: "poisson",
      parameters: '{"true-rate": 6.5, "n": 12, "seed": 4}',
      step: "end",
      exercise: "",
      heading: getText("heading"),
      panels: "data,posterior",
      controls: "share",
    }),
  },
  {
    id: "animation",
    height: 520,
    getAttributes: () => ({
      demo: "gaussian-mixture",
      dataset: "old-faithful",
      parameters: '{"algorithm": "variational", "k": 2}',
      panels: "data",
      controls: "timeline,k",
      autoplay: "",
    }),
  },
  {
    id: "style",
    height: 440,
    getAttributes: () => ({
      demo: "linear-regression",
      dataset: "stopping-distance",
      panels: "predictive",
      controls: "size",
      hide: "captions",
      theme: "light",
      style: [
        "--bayescope-predictive: #0b6e4f",
        "--bayescope-data: #9a3412",
        "--bayescope-paper: #fffdf5",
        "--bayescope-font: Georgia, serif",
      ].join(";\n    "),
    }),
  },
  {
    id: "iframe",
    height: 480,
    isIframe: true,
    getAttributes: () => ({ demo: "gaussian", dataset: "michelson", panels: "predictive", controls: "timeline" }),
  },
];

/** The markup of an example, for a page that finds the site at `siteUrl`. */
function renderEmbed({ id, getAttributes, height, isIframe }: Example, language: Language, siteUrl: string): string {
  const getText = (name: string): string => getMessage(`gallery.${id}.${name}`, language, "authoring");
  const attributes = getAttributes(getText);
  // An attribute that the engine rejects fails the build.
  openDeclaredScene(attributes).session.free();
  const entries = Object.entries(attributes) as AttributeList;
  if (!isIframe) return `<bayescope-demo ${entries.map(formatAttribute).join("\n  ")}>\n</bayescope-demo>`;
  const url = escapeHtml(createEmbedUrl(siteUrl, [...entries, ["lang", language]], ""));
  return `<iframe src="${url}"\n  title="${escapeHtml(getText("title"))}" width="100%" height="${height}" loading="lazy" style="border: 0">\n</iframe>`;
}

function renderExample(example: Example): string {
  const { id, height, isIframe } = example;
  const script = isIframe ? "" : `<script type="module" src="${PLACEHOLDER_SITE}element.js"></script>\n`;
  const renderBody = (language: Language): string =>
    `<div class="example-figure" style="--bayescope-height:${height}px">${renderEmbed(example, language, "../")}</div>
<div class="example-code"><pre><code>${escapeHtml(script + renderEmbed(example, language, PLACEHOLDER_SITE))}</code></pre>
<button type="button" aria-live="polite" data-copied="${getMessage("gallery.copied", language, "authoring")}">${getMessage("gallery.copy", language, "authoring")}</button></div>`;
  return `<section id="${id}" class="example"><h2>${renderMessage(`gallery.${id}.title`, "authoring")}</h2>
<p>${renderMessage(`gallery.${id}.about`, "authoring")}</p>${renderBilingual(renderBody, "div")}</section>`;
}

export const renderGallery = (): string =>
  `<div class="examples" data-site="${PLACEHOLDER_SITE}">${EXAMPLES.map(renderExample).join("\n")}</div>
<script type="module" src="../site/gallery.js"></script>`;
