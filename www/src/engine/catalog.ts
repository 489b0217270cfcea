// Maps demos to engines. An unknown id or link goes to the first engine, which reports the error.

import catalog from "../../generated/catalog.json";
import type { EngineFiles } from "./engine-paths.ts";
import { parseDemoCode } from "./link-header.js";

export const findEngineFiles = (demo?: string): EngineFiles => catalog.find(({ id }) => id === demo) ?? catalog[0];

export const findDemoInLink = (link: string): string | undefined =>
  catalog.find(({ code }) => code === parseDemoCode(link))?.id;
