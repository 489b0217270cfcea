// Reads a file of dist/, for the element and the numbers API: over the network, or from the user's own bundle.

import { type EmbeddedFile, SCRIPT_URL } from "./build-constants.ts";

declare global {
  /** The URL of a copy of dist/ to load assets from. It defaults to the directory of the script. */
  var bayescopeAssetUrl: string | URL | undefined;
}

/** Resolves `path`, which is relative to dist/. */
export function resolveAssetUrl(path: string): string {
  const directory = globalThis.bayescopeAssetUrl;
  if (!directory) return new URL(path, SCRIPT_URL).href;
  const base = globalThis.document?.baseURI ?? globalThis.location?.href ?? SCRIPT_URL;
  return new URL(String(directory).replace(/\/*$/, `/${path}`), base).href;
}

export const createMissingAssetError = (reason: string | number, url: string, cause?: unknown): Error =>
  new Error(`${reason}: ${url}; if Bayescope's dist/ is served elsewhere, set globalThis.bayescopeAssetUrl`, { cause });

export async function fetchAsset(url: string): Promise<Response> {
  const response = await fetch(url).catch((cause: Error) => {
    throw createMissingAssetError(cause.message, url, cause);
  });
  if (!response.ok) throw createMissingAssetError(response.status, url);
  // The server of a single-page app answers every unknown path with its index page, and status 200.
  if (response.headers.get("Content-Type")?.includes("html") && /^\s*</.test(await response.clone().text())) {
    throw createMissingAssetError("HTML", url);
  }
  return response;
}

export async function decodeEmbeddedFile(importFile: EmbeddedFile): Promise<Response> {
  const binary = atob((await importFile()).default);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}
