// The rows of buttons around the panels: presets above, the timeline and the tools below.

import { live } from "lit/directives/live.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import type { MessageDescriptor } from "../i18n/texts.ts";
import type { FigureContext, Tool } from "./context.ts";
import { prefersReducedMotion } from "./environment.ts";
import {
  type ButtonOptions,
  getEventInput,
  type Icon,
  renderButton,
  renderIcon,
  renderMessage,
  toTrackStyle,
} from "./widgets.ts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const TOOLS: Tool[] = ["move", "spray", "erase"];
/** Notes that ask the user to review the settings, which is pointless where they cannot be changed. */
const SETTINGS_NOTES = ["note.suited", "note.prior-kept", "note.prior-inactive"];

const renderAction = (
  figure: FigureContext,
  name: Icon,
  key: string,
  onClick: () => void,
  options?: Partial<ButtonOptions>,
): TemplateResult => renderButton({ icon: name, label: figure.texts.format(key), onClick, ...options });

export function renderHeader(figure: FigureContext, presetWidget: "chips" | "menu"): unknown {
  const { texts, player, host, isPresenting, isCompact, settings } = figure;
  const { presets, preset } = player.metadata;
  const openPreset = async (id: string): Promise<void> => {
    await figure.applyChange("loadPreset", id);
    if (player.t === 0 && !prefersReducedMotion()) player.play();
    else player.pause();
  };
  const getPresetKey = (id: string): string => (id ? `preset.${id}` : "ui.default-scene");
  const renderChip = (id: string): TemplateResult =>
    html`<button class="chip" aria-pressed=${id === preset} @click=${() => openPreset(id)}>${renderMessage(texts, getPresetKey(id))}</button>`;
  const renderOption = (id: string): TemplateResult =>
    html`<option value=${id} .selected=${live(id === preset)}>${texts.format(getPresetKey(id))}</option>`;
  const renderPresets = (ids: string[], label: string): TemplateResult =>
    presetWidget === "chips"
      ? html`<div class="chips" role="group" aria-label=${label}>${ids.map(renderChip)}</div>`
      : html`<select class="presets" aria-label=${label} @change=${(event: Event) => openPreset(getEventInput(event).value)}>
          <option disabled .selected=${live(preset === undefined)}>${label}</option>${ids.map(renderOption)}</select>`;
  const showsPresets = figure.shows("scenes") && presets.length > 0;
  const actions = [
    isCompact && host.renderFooter(),
    figure.shows("share") &&
      renderAction(figure, "share", "ui.share", () => host.openShareDialog(), { showLabel: !isCompact }),
    figure.shows("present") &&
      renderAction(figure, isPresenting ? "close" : "present", isPresenting ? "ui.leave" : "ui.present", () =>
        figure.togglePresentation(),
      ),
  ].filter(Boolean);
  const heading = settings.heading ? html`<p class="figure-heading" part="heading">${settings.heading}</p>` : nothing;
  if (!showsPresets && actions.length === 0) return heading;
  const showsNotice = showsPresets && preset && !settings.hide?.includes("notes");
  return html`${showsPresets ? heading : nothing}<div class="header">
      ${showsPresets ? renderPresets(["", ...presets], texts.format("ui.scenes")) : heading}
      <div class="actions">${actions}</div>
    </div>
    ${showsNotice ? html`<p class="notice">${renderMessage(texts, `preset.${preset}.notice`)}</p>` : nothing}`;
}

export const renderProgressBar = ({ player: { progress }, texts }: FigureContext): unknown =>
  progress === undefined
    ? nothing
    : html`<progress aria-label=${texts.format("ui.computing")} value=${progress || nothing}></progress>`;

export function renderTimeline(figure: FigureContext, status: MessageDescriptor): unknown {
  const { texts, player } = figure;
  const { isPlaying, t, progress, metadata } = player;
  if (!figure.shows("timeline")) return renderProgressBar(figure);
  const playAction = isPlaying ? "pause" : t >= metadata.stepCount && t > 0 ? "replay" : "play";
  const label = texts.format(`ui.${playAction}`);
  const setSpeed = (event: Event): void => {
    player.speed = Number(getEventInput(event).value);
  };
  const seekToTypedStep = (event: Event): void => {
    const input = getEventInput(event);
    // The player limits the step to the timeline. Text that is not a number is discarded.
    if (input.value) player.requestSeek(input.valueAsNumber);
    input.value = String(player.step);
  };
  const pause = (): void => player.pause();
  // Step 0 needs no inference, and a later step resumes the work.
  const cancel = (): void => {
    figure.node.querySelector<HTMLElement>(".play")?.focus({ preventScroll: true });
    player.requestSeek(0);
  };
  const renderComputing = (): unknown =>
    html`${texts.format("ui.computing")}… ${t > 0 ? html`<button @click=${cancel}>${texts.format("ui.cancel")}</button>` : nothing}`;
  // A small figure has only what plays and seeks.
  const renderUnlessCompact = (template: TemplateResult): unknown => (figure.isCompact ? nothing : template);
  return html`${renderProgressBar(figure)}
    <button class="primary play" aria-label=${label} title=${label} @click=${() => (isPlaying ? player.pause() : player.play())}
      >${renderIcon(playAction)}</button>
    ${renderUnlessCompact(renderAction(figure, "back", "ui.back", () => player.animateBy(-1), { disabled: t <= 0 }))}
    ${renderAction(figure, "forward", "ui.forward", () => player.animateBy(1), { disabled: t >= metadata.stepCount })}
    <input type="range" max=${metadata.stepCount} .value=${live(String(player.step))} .style=${toTrackStyle(player.step / metadata.stepCount)}
      aria-label=${texts.format("ui.timeline")} aria-valuetext=${isPlaying ? nothing : texts.format(status)}
      @pointerdown=${pause} @input=${(event: Event) => player.requestSeek(getEventInput(event).valueAsNumber)}>
    ${renderUnlessCompact(html`<input type="number" min="0" max=${metadata.stepCount} .value=${String(player.step)}
      .style=${`--digits:${String(metadata.stepCount).length}`} aria-label=${texts.format("ui.step")} title=${texts.format("ui.step")}
      @focus=${pause} @change=${seekToTypedStep}>`)}
    <span class="status">${progress === undefined || isPlaying ? renderMessage(texts, status) : renderComputing()}</span>
    ${renderUnlessCompact(html`<select aria-label=${texts.format("ui.speed")} title=${texts.format("ui.speed")} @change=${setSpeed}>
      ${SPEEDS.map((speed) => html`<option value=${speed} .selected=${speed === player.speed}>${speed}×</option>`)}
    </select>`)}`;
}

function renderDataMenu(figure: FigureContext): unknown {
  const { texts, host } = figure;
  const { builtinDatasets, ownSources, selectedSource, schema } = figure.player.metadata;
  if (!schema || !figure.shows("data")) return nothing;
  const renderOption = (id: string): TemplateResult =>
    html`<option value=${id} .selected=${live(id === selectedSource)}
      >${texts.format(builtinDatasets.includes(id) ? `sample.${id}` : ownSources.includes(id) ? `source.${id}` : `ui.source.${id}`)}</option>`;
  const onFileChosen = (event: Event): void => {
    const input = getEventInput(event);
    if (input.files?.[0]) host.importTable([...input.files]);
    input.value = "";
  };
  const openFilePicker = (): void => figure.node.querySelector<HTMLElement>("[type=file]")?.click();
  return html`<div class="button-group">
    <label class="source"><span>${texts.format("ui.source")}</span>
      <select @change=${(event: Event) => figure.applyChange("selectSource", getEventInput(event).value)}
        >${[...new Set(["simulated", ...builtinDatasets, ...ownSources, selectedSource])].map(renderOption)}</select></label>
    ${renderAction(figure, "file", "ui.choose-file", openFilePicker, { showLabel: true, tooltip: texts.format("ui.choose-file.tip") })}
    ${renderAction(figure, "type", "ui.type", () => host.openTextInput())}
    <input type="file" hidden ?multiple=${schema.layout === "corpus"} @change=${onFileChosen}></div>`;
}

function renderTools(figure: FigureContext): unknown {
  const { texts, player } = figure;
  const { canUndo, canRedo, edited, observations } = player.metadata;
  if (!figure.shows("tools")) return nothing;
  const renderTool = (tool: Tool): TemplateResult =>
    renderAction(figure, tool, `ui.tool.${tool}`, () => figure.selectTool(tool), {
      pressed: tool === figure.tool,
      showLabel: true,
    });
  const observe = (index: number): void => {
    player.pause();
    figure.applyChange("observe", index);
  };
  const observationButtons = observations.map(
    (text, index) =>
      html`<button class="observe" @click=${() => observe(index)}>${renderMessage(texts, text)}</button>`,
  );
  const hasPoints = figure.editablePanelId !== undefined;
  return html`${observationButtons.length > 0 ? html`<div class="button-group">${observationButtons}</div>` : nothing}
    ${hasPoints ? html`<div class="button-group segments" role="group" aria-label=${texts.format("ui.tools")}>${TOOLS.map(renderTool)}</div>` : nothing}
    <div class="button-group">
      ${renderAction(figure, "undo", "ui.undo", () => figure.applyChange("undo"), { disabled: !canUndo })}
      ${renderAction(figure, "redo", "ui.redo", () => figure.applyChange("redo"), { disabled: !canRedo })}
      ${hasPoints || observationButtons.length > 0 ? renderAction(figure, "replay", "ui.reset", () => figure.applyChange("resetPoints"), { disabled: !edited }) : nothing}
    </div>`;
}

function renderRelatedLink({ texts, player, host }: FigureContext): unknown {
  const { related } = player.metadata;
  const page = related && host.getPageUrl(related);
  if (!page) return nothing;
  const target = host.isFullPage ? nothing : "_blank";
  return html`<a class="related" href="${page}?lang=${texts.language}" target=${target} rel="noopener">${renderMessage(texts, `related.${related}`)}</a>`;
}

/** The button is shown beside the note that says that the prior was kept. */
function renderScalePriorButton(figure: FigureContext): unknown {
  if (!figure.player.metadata.canScalePrior || !(figure.shows("data") || figure.shows("parameters"))) return nothing;
  const scalePrior = (): void => {
    // This button is about to be removed, and Ctrl+Z needs the focus to stay in the figure.
    figure.node.querySelector<HTMLElement>("button:has(.icon-undo), .play")?.focus({ preventScroll: true });
    figure.applyChange("scalePrior");
  };
  return html`<button @click=${scalePrior}>${figure.texts.format("action.scale-prior")}</button>`;
}

export function renderToolbar(figure: FigureContext): TemplateResult {
  const { texts, player } = figure;
  const { pinned } = player.metadata;
  const togglePin = (): unknown => figure.applyChange("setPin", pinned ? undefined : player.step);
  const pinOptions = { showLabel: true, pressed: pinned, tooltip: texts.format("ui.pin.tip") };
  return html`<div class="toolbar">${renderDataMenu(figure)}${renderTools(figure)}
      ${pinned !== undefined && figure.shows("pin") ? renderAction(figure, "pin", "ui.pin", togglePin, pinOptions) : nothing}
      ${figure.shows("scenes") ? renderRelatedLink(figure) : nothing}</div>`;
}

export function renderNotes(figure: FigureContext): TemplateResult {
  const { notes, builtinDatasets, source } = figure.player.metadata;
  const canChangeSettings = figure.shows("parameters") || figure.shows("data");
  const ownNotes = notes.filter(({ key }) => canChangeSettings || !SETTINGS_NOTES.includes(key));
  const allNotes = builtinDatasets.includes(source) ? [...ownNotes, `sample.${source}.credit`] : ownNotes;
  const shownNotes = figure.settings.hide?.includes("notes") ? [] : allNotes;
  return html`<div class="notes" part="notes"><div role="status">${shownNotes.map((note) => html`<p>${renderMessage(figure.texts, note)}</p>`)}</div>
    ${renderScalePriorButton(figure)}</div>`;
}
