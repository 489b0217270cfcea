// Names the asset that holds a demo's engine.

import { demos } from "./engines.js";
import { isQuickBuild } from "./options.ts";

/** A release build splits an engine for each of its demos, and a quick build has one engine for all. */
export function getEngineAssetName(demo: string): string {
  const sharedName = demos.find(({ id }) => id === demo)?.engine.name;
  return (isQuickBuild && sharedName) || `engine-${demo}`;
}
