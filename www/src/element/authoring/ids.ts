// Validates the ids of panels and controls that attributes name.

import type { ViewOptions } from "../../render/view-options.ts";
import { CONTROL_GROUPS } from "../attributes.ts";
import { findName } from "./validation.ts";

export interface NamedIds extends ViewOptions {
  panels?: string[];
  controls?: string[];
}

/** `panelIds` and `parameterKeys` are those of all the demo's scenes, since the reader may move to another. */
export function checkIds(
  { panels, controls, annotations }: NamedIds,
  panelIds: string[],
  parameterKeys: string[],
): void {
  for (const id of panels ?? []) findName(id, panelIds, "panels");
  for (const { panel } of annotations ?? []) findName(panel, panelIds, "annotations");
  for (const name of controls ?? []) findName(name, ["all", "none", ...CONTROL_GROUPS, ...parameterKeys], "controls");
}
