// Loads one of the API's WebAssembly modules, and keeps it usable after a trap.

import { BUILD_ID, type EmbeddedFile, SCRIPT_URL } from "../engine/build-constants.ts";
import { decodeEmbeddedFile, fetchAsset, resolveAssetUrl } from "../engine/download.ts";
import { isOutOfMemory } from "../engine/memory.ts";
import { supportsWebAssembly } from "../engine/support.ts";

/** The module itself, its bytes, or its URL. */
export type WasmSource = WebAssembly.Module | BufferSource | URL | string;

/** The exports of the bayescope.js that the server has now, to which a stale cached script forwards its calls. */
export type DeployedApi = Record<string, (...args: unknown[]) => never>;

/** wasm-bindgen's JavaScript for one instance. */
interface Bindings {
  default(options: { module_or_path: WebAssembly.Module }): Promise<object>;
  initSync(options: { module: WebAssembly.Module }): object;
}

export interface Instance<B> {
  bindings: B;
  exports: object;
}

/** The build replaces this call with `import(specifier)`, so that no bundler tries to resolve it. */
declare function importAtRunTime<T>(specifier: string): Promise<T>;

// esbuild ignores the comments on that import, and would fail on a literal `node:` specifier.
const importBuiltin = <T>(name: string): Promise<T> => importAtRunTime(`node:${name}`);

// Bytes rather than a stream, because `compileStreaming` requires a MIME type that some hosts do not send.
async function readBytes(url: string, fetchUrl: (url: string) => Promise<Response>): Promise<BufferSource> {
  if (url.startsWith("file:") && globalThis.process?.versions?.node) {
    return (await importBuiltin<typeof import("node:fs/promises")>("fs/promises")).readFile(new URL(url));
  }
  const response = await fetchUrl(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/** The id that the build stored in a custom section. */
const readBuildId = (module: WebAssembly.Module): string =>
  new TextDecoder().decode(WebAssembly.Module.customSections(module, "bayescope-build")[0]);

export class WasmModule<B extends Bindings> {
  /** Set by `load` if the server has a newer build than this script. Callers then forward to it. */
  deployedApi?: DeployedApi;

  readonly #fileName: string;
  readonly #createBindings: () => B;
  readonly #embeddedFile?: EmbeddedFile;
  #loading?: Promise<void>;
  #module?: WebAssembly.Module;
  #instance?: Instance<B>;

  constructor(fileName: string, createBindings: () => B, embeddedFile?: EmbeddedFile) {
    this.#fileName = fileName;
    this.#createBindings = createBindings;
    this.#embeddedFile = embeddedFile;
  }

  /** Loads once. After a failure, the next call retries. */
  load(source?: WasmSource): Promise<void> {
    this.#loading ??= this.#compileAndInstantiate(source).catch((cause) => {
      this.#loading = undefined;
      const name = typeof source === "string" || source instanceof URL ? source : this.#fileName;
      throw new Error(`Bayescope could not load ${name}: ${cause?.message ?? cause}`, { cause });
    });
    return this.#loading;
  }

  /** The instance for new work. `caller` names the public function in the error thrown before `load` has finished. */
  getInstance(caller: string): Instance<B> {
    if (this.#instance) return this.#instance;
    if (!this.#module) throw new Error(`${caller} needs the WebAssembly module: call \`await init()\` first`);
    const bindings = this.#createBindings();
    this.#instance = { bindings, exports: bindings.initSync({ module: this.#module }) };
    return this.#instance;
  }

  /** Runs `task` in `instance`. A trap leaks what the call had allocated, so later work gets a new instance. */
  run<T>(caller: string, task: (bindings: B) => T, instance: Instance<B> = this.getInstance(caller)): T {
    try {
      return task(instance.bindings);
    } catch (cause) {
      const isExhausted = isOutOfMemory(cause, instance.exports);
      if ((isExhausted || cause instanceof WebAssembly.RuntimeError) && instance === this.#instance) {
        this.#instance = undefined;
      }
      if (!isExhausted) throw cause;
      throw new RangeError(`${caller} ran out of memory: pass less data, or free() the runs that have ended`, {
        cause,
      });
    }
  }

  async #compileAndInstantiate(source?: WasmSource): Promise<void> {
    if (!supportsWebAssembly()) {
      throw new Error(
        "WebAssembly with SIMD is missing or disabled; use Node 20, Safari 16.4, Chrome 109 or Firefox 113",
      );
    }
    const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(await this.#read(source));
    const moduleId = readBuildId(module);
    if (moduleId === BUILD_ID) {
      const bindings = this.#createBindings();
      this.#instance = { bindings, exports: await bindings.default({ module_or_path: module }) };
      this.#module = module;
      return;
    }
    // After a redeploy, this script may come from the HTTP cache. The query selects a script that does not.
    const deployedUrl = moduleId && SCRIPT_URL?.startsWith("http") && new URL(`?v=${moduleId}`, SCRIPT_URL).href;
    if (!deployedUrl || deployedUrl === SCRIPT_URL) {
      throw new Error(
        `it is from build ${moduleId || "unknown"}, but bayescope.js is from build ${BUILD_ID}; take both from one dist/`,
      );
    }
    const api = await importAtRunTime<DeployedApi>(deployedUrl);
    if (this.#fileName === "numbers.wasm") await api.init(module);
    this.deployedApi = api;
  }

  async #read(source?: BufferSource | URL | string): Promise<BufferSource> {
    if (typeof source === "string" || source instanceof URL) return readBytes(String(source), fetch);
    if (source != null) return source;
    if (this.#embeddedFile && !globalThis.bayescopeAssetUrl) {
      return (await decodeEmbeddedFile(this.#embeddedFile)).arrayBuffer();
    }
    // The file's name is documented, so only the query can tell it from another build's copy in a cache.
    return readBytes(resolveAssetUrl(`${this.#fileName}?v=${BUILD_ID}`), fetchAsset);
  }
}
