// Lists the assets that an exported HTML file must contain.

import catalog from "../../generated/catalog.json";
import type { SceneMetadata } from "../../generated/engine.js";
import { findEngineFiles } from "./catalog.ts";
import { getEnginePaths } from "./engine-paths.ts";
import { DATA_FILE_PATHS, TEXT_PATHS } from "./text-paths.ts";

/** Paths for `assets.fetchFile`. Its `element.js` has every chunk inlined. `schema` is set if the demo accepts tables. */
export function listStandaloneFiles({ demo, schema, builtinDatasets }: SceneMetadata): string[] {
  const isForOtherDemo = (path: string): boolean =>
    catalog.some(({ id }) => id !== demo && path.startsWith(`texts/${id}.`));
  return [
    "element.js",
    "math.woff2",
    ...getEnginePaths(findEngineFiles(demo)),
    ...(schema ? ["table.wasm"] : []),
    ...DATA_FILE_PATHS.filter((path) => builtinDatasets.some((id) => path === `datasets/${id}.txt`)),
    ...TEXT_PATHS.filter((path) => !isForOtherDemo(path)),
  ];
}
