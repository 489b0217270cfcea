// The import panel's storage controls.

import { live } from "lit/directives/live.js";
import { html, nothing } from "lit/html.js";
import { getEventInput } from "../figure/widgets.ts";
import type { Texts } from "../i18n/texts.ts";
import type { ImportState } from "./import-state.ts";
import type { Retention } from "./store.ts";

export interface StoragePanel {
  readonly texts: Texts;
  readonly state?: ImportState;
  setRetention(retention: Retention): Promise<void>;
  clearStorage(): Promise<void>;
}

function getRetention({ state }: StoragePanel): Retention | undefined {
  return state?.storageStatus === "failed" ? undefined : state?.storageStatus;
}

export function renderClearButton(panel: StoragePanel): unknown {
  if (!getRetention(panel)) return nothing;
  return html`<button @click=${() => panel.clearStorage()}>${panel.texts.format("storage.clear")}</button>`;
}

export function renderStorageControls(panel: StoragePanel): unknown {
  const { texts, state } = panel;
  const retention = getRetention(panel);
  if (!retention || !state?.loaded) return nothing;
  const onChange = (event: Event): unknown =>
    panel.setRetention(getEventInput(event).checked ? "persistent" : "session");
  const checkbox = html`<label class="toggle"><input type="checkbox" .checked=${live(retention === "persistent")}
    @change=${onChange}><span>${texts.format("storage.keep-file")}</span></label>`;
  return html`<div class="import-storage"><p>${texts.format(`storage.${retention}`)}</p>
    ${state.source.origin === "excerpt" ? nothing : checkbox}${renderClearButton(panel)}</div>`;
}

export function renderStorageWarning({ texts, state }: StoragePanel): unknown {
  return state?.storageStatus === "failed"
    ? html`<p class="import-notes">${texts.format("storage.failed")}</p>`
    : nothing;
}
