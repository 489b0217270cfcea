// The equations with the current numbers in them, and the table of numbers.

import { html, nothing, type TemplateResult } from "lit/html.js";
import type { Equation, Frame } from "../../../generated/engine.js";
import { assets, memoizeAsync } from "../../engine/assets.ts";
import { fillSlot } from "../../i18n/equation.ts";
import { findSlots, parseMath } from "../../i18n/math.ts";
import type { Texts } from "../../i18n/texts.ts";
import type { DetailsSection, FigureContext } from "../context.ts";
import { renderMessage } from "../widgets.ts";
import { getScriptLanguages } from "./script-languages.ts";

const loadFont = memoizeAsync(async (name) =>
  document.fonts.add(await new FontFace(name, await assets.fetchMathFont()).load()),
);

/** By their key. A figure has its own `Texts`, and gets another with each language. */
const equationNodes = new WeakMap<Texts, Map<string, HTMLElement>>();

function renderEquation(texts: Texts, { key, slots }: Equation): TemplateResult {
  const nodes = equationNodes.get(texts) ?? new Map<string, HTMLElement>();
  equationNodes.set(texts, nodes);
  let node = nodes.get(key);
  if (!node) {
    loadFont("Bayescope Math").catch(() => {
      // The system's math font is next in `font-family`.
    });
    // It may scroll, so the keyboard must be able to reach it.
    node = Object.assign(document.createElement("div"), { className: "math locked-height", tabIndex: 0 });
    node.append(parseMath(texts.getEquationMarkup(key)));
    nodes.set(key, node);
  }
  for (const [index, slot] of findSlots(node)) if (slots[index]) fillSlot(slot, slots[index]);
  return html`<div class="equation"><p class="heading">${renderMessage(texts, `${key}.title`)}</p>${node}</div>`;
}

export function renderDetails(figure: FigureContext, section: DetailsSection, frame: Frame): TemplateResult {
  const { texts, host } = figure;
  if (section === "equations") {
    return html`<div class="equations locked-height">${frame.equations.map((equation) => renderEquation(texts, equation))}</div>`;
  }
  const rows = frame.readouts.map(
    ({ label, value }) =>
      html`<div><dt>${renderMessage(texts, label)}</dt><dd>${renderMessage(texts, value)}</dd></div>`,
  );
  const renderExportButton = (tab: string, name: string): TemplateResult =>
    html`<button @click=${() => host.openShareDialog(tab)}>${texts.format(`readout.export.${name}`)}</button>`;
  const languages = getScriptLanguages(figure.player.metadata.demo);
  const buttons = [
    renderExportButton("results", "results"),
    languages.length > 0 ? renderExportButton("code", languages.join("-")) : nothing,
  ];
  const offersExports = figure.shows("share") && rows.length > 0;
  return html`<div class="numbers locked-height"><dl>${rows}</dl>
    ${offersExports ? html`<div class="export-buttons">${buttons}</div>` : nothing}</div>`;
}
