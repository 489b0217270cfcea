// An element's shadow tree, which holds the figure, a failure, or else the element's own children.

import { html, nothing, render } from "lit/html.js";
import { renderProgressBar } from "../figure/bars.ts";
import type { FigureContext } from "../figure/context.ts";
import styles from "../figure/styles/index.css";
import { renderMessage } from "../figure/widgets.ts";
import type { Language } from "../i18n/texts.ts";
import { getPalette, type Palette, type Theme } from "../render/palette.ts";
import { renderExerciseBar } from "./exercise-bar.ts";
import type { Failure } from "./failure.ts";

/** By their CSS text. All figures on a page share them. */
const styleSheets = new Map<string, CSSStyleSheet>();

export class ShadowContainer {
  readonly slots = document.createElement("div");
  failure?: Failure;

  readonly #node = document.createElement("div");
  readonly #exerciseBar = this.slots.appendChild(document.createElement("div"));
  readonly #root: ShadowRoot;
  readonly #openLink: (link: string) => void;
  /** The node of a closed figure, which stays on screen until the next one is painted. */
  #outgoingNode?: HTMLElement;

  constructor(element: HTMLElement, openLink: (link: string) => void) {
    this.#openLink = openLink;
    // After a redeploy, the previous build's controller has attached the root.
    this.#root = element.shadowRoot ?? element.attachShadow({ mode: "open" });
    this.#root.adoptedStyleSheets &&= [];
    this.#root.replaceChildren(this.#node);
    this.#node.className = "box";
    this.adoptStyles(styles);
  }

  adoptStyles(css: string): void {
    // Safari before 16.4 has neither these sheets nor SIMD, and must still show the message that says so.
    const adopted: CSSStyleSheet[] | undefined = this.#root.adoptedStyleSheets;
    if (!adopted) return;
    const sheet = styleSheets.get(css) ?? new CSSStyleSheet();
    if (!styleSheets.has(css)) sheet.replaceSync(css);
    styleSheets.set(css, sheet);
    if (!adopted.includes(sheet)) this.#root.adoptedStyleSheets = [...adopted, sheet];
  }

  /** See `ChunkHost.getSlot`. */
  getSlot(chunk: string, css: string): HTMLElement {
    const existing = this.slots.querySelector<HTMLElement>(`:scope > [data-chunk=${chunk}]`);
    if (existing) return existing;
    this.adoptStyles(css);
    const slot = this.slots.appendChild(document.createElement("div"));
    slot.dataset.chunk = chunk;
    return slot;
  }

  setAppearance(language: Language, theme: Theme, { colors, font }: Palette = getPalette(theme)): void {
    const { style } = this.#node;
    this.#node.lang = language;
    for (const [name, color] of Object.entries(colors)) style.setProperty(`--${name}`, color);
    Object.assign(style, { colorScheme: theme, fontFamily: font });
  }

  retainOutgoingFigure(figure?: FigureContext): void {
    if (figure?.node.firstElementChild) this.#outgoingNode ??= figure.node;
  }

  releaseOutgoingFigure(): void {
    this.#outgoingNode = undefined;
  }

  /** Covers the figure with `hint` while a file is dragged over it. */
  setDropHint(hint: string | undefined): void {
    if (hint === undefined) delete this.#node.dataset.drop;
    else this.#node.dataset.drop = hint;
  }

  render(figure?: FigureContext): void {
    let failure: unknown = nothing;
    if (this.failure) {
      const { texts, text, remedy } = this.failure;
      failure = html`<div class="error failure" role="alert"><p>${renderMessage(texts, text)}</p>
        ${remedy ? html`<button @click=${() => this.#openLink(remedy[1])}>${texts.format(remedy[0])}</button>` : nothing}</div>`;
    }
    // Until the first frame the element's own children show, such as an image of the figure.
    const progress = figure && !figure.node.firstElementChild ? renderProgressBar(figure) : nothing;
    // Behind an outgoing figure, the next one is laid out at its final width.
    const incomingStyle = this.#outgoingNode ? "position:absolute;width:100%;visibility:hidden" : "";
    if (figure && Boolean(incomingStyle) !== (figure.node.style.visibility === "hidden"))
      figure.node.style.cssText = incomingStyle;
    render(figure && renderExerciseBar(figure), this.#exerciseBar);
    // The outgoing figure hides both the placeholder and the next figure.
    const transition =
      figure && this.#outgoingNode ? html`<div class="transition">${renderProgressBar(figure)}</div>` : nothing;
    render(
      html`${transition}${figure?.node}${this.#outgoingNode}${failure}<div class="placeholder">${progress}<slot></slot></div>`,
      this.#node,
    );
  }
}
