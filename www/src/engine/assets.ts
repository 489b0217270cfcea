// Loads the element's assets. Their names contain the build id, so a script never gets another build's file.

import { createMessage } from "../i18n/texts.ts";
import { getHashedPath, parseBuildId } from "./asset-path.ts";
import { BUILD_ID, EMBEDDED_ASSETS, SCRIPT_URL } from "./build-constants.ts";
import { createMissingAssetError, decodeEmbeddedFile, fetchAsset, resolveAssetUrl } from "./download.ts";
import { EngineError } from "./engine-error.ts";
import { supportsWebAssembly } from "./support.ts";

declare global {
  /** Set by an exported HTML file: a `blob:` URL for each asset path. */
  var bayescopeAssets: Record<string, string> | undefined;
}

async function fetchFile(path: string): Promise<Response> {
  if (EMBEDDED_ASSETS && !globalThis.bayescopeAssetUrl) return decodeEmbeddedFile(EMBEDDED_ASSETS[path]);
  return fetchAsset(globalThis.bayescopeAssets?.[path] ?? resolveAssetUrl(getHashedPath(path, BUILD_ID)));
}

/** The build replaces this call with `import(url)`, so that no bundler tries to resolve it. */
declare function importAtRunTime<T>(url: string): Promise<T>;

const chunkFailureCounts: Record<string, number> = {};

/** The build turns each dynamic import in dist/element.js into a call to this function. */
export function importChunk(hashedPath: string): Promise<unknown> {
  // Browsers cache a failed import, so a retry needs another URL.
  const failureCount = chunkFailureCounts[hashedPath] ?? 0;
  const url = resolveAssetUrl(hashedPath) + (failureCount ? `?retry=${failureCount}` : "");
  return importAtRunTime(url).catch((cause: Error) => {
    chunkFailureCounts[hashedPath] = failureCount + 1;
    throw createMissingAssetError(cause.name, url, cause);
  });
}

async function importDeployedBuild(scriptUrl: string): Promise<unknown> {
  // A unique query bypasses a CDN's cache as well as the browser's.
  const response = await fetch(new URL(`?t=${Date.now()}`, scriptUrl), { cache: "no-store" });
  const deployedId = parseBuildId(await response.text());
  if (!deployedId || deployedId === BUILD_ID) return;
  // Replaces the stale entry in the HTTP cache, for the next page load.
  await (await fetch(scriptUrl, { cache: "reload" })).arrayBuffer();
  return importAtRunTime(new URL(`?v=${deployedId}`, scriptUrl).href);
}

/** Keeps the bytes, because a patched engine reads its primary module and its data files again. */
export const fetchBytes = memoizeAsync(async (path) => new Uint8Array(await (await fetchFile(path)).arrayBuffer()));

let deploymentCheck: Promise<unknown> | undefined;

export const assets = {
  /** Fetches an asset by its unhashed path, such as `math.woff2`. */
  fetchFile,

  /** Compiles from bytes, because some hosts send a MIME type that `compileStreaming` rejects. */
  async compileModule(name: string): Promise<WebAssembly.Module> {
    if (!supportsWebAssembly()) throw new EngineError(createMessage("ui.no-webassembly"));
    return WebAssembly.compile(await fetchBytes(`${name}.wasm`));
  },

  /** `name` is a string table and a language, as in `common.en`. */
  fetchTexts: async <T>(name: string): Promise<T> => (await fetchFile(`texts/${name}.json`)).json(),

  fetchMathFont: async (): Promise<ArrayBuffer> => (await fetchFile("math.woff2")).arrayBuffer(),

  /** The URL of the directory that holds element.js, if that is an HTTP URL. */
  getDirectoryUrl: (): string | undefined => /^https?:[^?#]*\//.exec(SCRIPT_URL ?? "")?.[0],

  /**
   * Resolves to the element.js module that the server has now, if that is not this build, and otherwise to undefined.
   * Concurrent calls share one check.
   */
  async loadDeployedBuild<T>(): Promise<T | undefined> {
    if (!SCRIPT_URL) return;
    deploymentCheck ??= importDeployedBuild(SCRIPT_URL)
      // The caller reports the download failure that prompted this check.
      .catch(() => undefined)
      .finally(() => {
        deploymentCheck = undefined;
      });
    return deploymentCheck as Promise<T | undefined>;
  },
};

export type Assets = typeof assets;

/** Memoizes `load` by key. A rejection is not kept, so a later call retries. */
export function memoizeAsync<T>(load: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const promises = new Map<string, Promise<T>>();
  return (key) => {
    const promise = promises.get(key) ?? load(key);
    // The caller receives the rejection through `promise`.
    if (!promises.has(key)) promise.catch(() => promises.delete(key));
    promises.set(key, promise);
    return promise;
  };
}
