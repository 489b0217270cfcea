// The reference page: the parameters, presets, datasets and panels of every demo in the registry.

import type { NamedParameter } from "../../generated/engine.js";
import { CONTROL_GROUPS } from "../../src/element/attributes.ts";
import { decodeParameter, listOptionNames } from "../../src/element/authoring/parameters.ts";
import { createMessage, LANGUAGES, type MessageDescriptor } from "../../src/i18n/texts.ts";
import { demos, openSession } from "../engines.js";
import { listPanels } from "../panel-catalog.ts";
import { readTexts } from "../static-image.ts";
import { escapeHtml } from "./markdown.ts";
import { renderBilingual, renderMessage } from "./messages.ts";

type LabelRenderer = (message: MessageDescriptor) => string;

const ATTRIBUTES =
  "demo scene preset dataset data categories summary src columns parameters step exercise panels controls heading labels hide annotations lang theme autoplay".split(
    " ",
  );
const GROUP_ORDER = ["prior", "model", "truth", "run", "view"];
/** Derived defaults, such as a standard deviation, would otherwise have 17 digits. */
const DEFAULT_VALUE_DIGITS = 6;

const renderText = (key: string): string => renderMessage(`reference.${key}`, "authoring");
const renderCode = (text: string): string => `<code>${escapeHtml(text)}</code>`;

function createLabelRenderer(demo: string): LabelRenderer {
  const texts = Object.fromEntries(LANGUAGES.map((language) => [language, readTexts(demo, language)]));
  const renderRun = (run: string, index: number): string =>
    index % 2 ? `<sub>${escapeHtml(run)}</sub>` : escapeHtml(run);
  return (message) => renderBilingual((language) => texts[language].formatRuns(message).map(renderRun).join(""));
}

const renderDefinitions = (entries: [id: string, html: string][]): string =>
  `<dl>${entries.map(([id, html]) => `<div><dt>${renderCode(id)}</dt><dd>${html}</dd></div>`).join("")}</dl>`;

function renderParameter(parameter: NamedParameter, renderLabel: LabelRenderer): string {
  const { key, kind, isRepeated } = parameter;
  const round = (_: string, value: unknown): unknown =>
    typeof value === "number" ? Number(value.toPrecision(DEFAULT_VALUE_DIGITS)) : value;
  const defaultValue = JSON.stringify(decodeParameter(parameter), round).replaceAll(",", ", ");
  const options = listOptionNames(parameter).map((name) => renderCode(name));
  return `<tr><th scope="row">${renderCode(key)}</th>
<td>${renderLabel(createMessage(`control.${key}`, isRepeated ? "k" : ""))}${kind === "choice" ? `<p>${options.join(" ")}</p>` : ""}</td>
<td>${renderCode(defaultValue)}</td></tr>`;
}

function renderParameterTable(parameters: NamedParameter[], renderLabel: LabelRenderer): string {
  const renderGroup = (group: string): string => {
    const rows = parameters.filter((parameter) => parameter.group === group);
    if (rows.length === 0) return "";
    return `<tbody><tr><th scope="rowgroup" colspan="3">${renderLabel(createMessage(`group.${group}`))}</th></tr>
${rows.map((parameter) => renderParameter(parameter, renderLabel)).join("\n")}</tbody>`;
  };
  const headers = ["key", "meaning", "default"].map((name) => `<th scope="col">${renderText(name)}</th>`);
  return `<table><thead><tr>${headers.join("")}</tr></thead>${GROUP_ORDER.map(renderGroup).join("")}</table>`;
}

function renderDemo(demo: string): string {
  const session = openSession(demo);
  const { presets, builtinDatasets } = session.metadata();
  const parameters = session.listParameters();
  session.free();
  const renderLabel = createLabelRenderer(demo);
  const renderList = (name: string, entries: [string, MessageDescriptor][]): string =>
    entries.length > 0
      ? `<h3>${renderText(name)}</h3>${renderDefinitions(entries.map(([id, label]) => [id, renderLabel(label)]))}`
      : "";
  const labelIds = (ids: string[], prefix: string): [string, MessageDescriptor][] =>
    ids.map((id) => [id, createMessage(`${prefix}.${id}`)]);
  return `<section id="${demo}" class="demo-reference"><h2>${renderLabel(createMessage("title"))}</h2>
<p>${renderCode(`<bayescope-demo demo="${demo}"></bayescope-demo>`)}</p>
<div><h3>${renderText("parameters")}</h3>${renderParameterTable(parameters, renderLabel)}</div>
<div>${renderList("panels", [...listPanels(demo)])}${renderList("presets", labelIds(presets, "preset"))}
${renderList("datasets", labelIds(builtinDatasets, "sample"))}</div></section>`;
}

const renderAttributeText = (name: string): string =>
  [renderText(`attribute.${name}`), ...(name === "controls" ? CONTROL_GROUPS.map(renderCode) : [])].join(" ");

export const renderReference = (): string =>
  `<nav class="demo-index" aria-labelledby="demo-index"><h2 id="demo-index">${renderText("demos")}</h2>
${demos.map(({ id }) => `<a href="#${id}">${renderCode(id)}</a>`).join(" ")}</nav>
<section class="attribute-reference"><h2>${renderText("attributes")}</h2>
${renderDefinitions(ATTRIBUTES.map((name) => [name, renderAttributeText(name)]))}</section>
${demos.map(({ id }) => renderDemo(id)).join("\n")}`;
