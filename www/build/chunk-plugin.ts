// Links the chunks of dist/element.js to it without importing it by URL.
//
// The name element.js has no hash, so a chunk that imported it could get another build's script, or a second copy of
// a script that the page loaded with a query. The entry publishes its exports under a global symbol that contains the
// build id, and chunks read them from there, once: an exported `let` is not live across this boundary.

import { posix } from "node:path";
import type { Plugin } from "rolldown";
import { BUILD_ID_PLACEHOLDER } from "./options.ts";

const SHARED_EXPORTS = `globalThis[Symbol.for("bayescope ${BUILD_ID_PLACEHOLDER}")]`;
const ENTRY_IMPORT = /^import (?:\{([^}]*)\} from )?"\.\.\/element\.js";$/gm;
const RUNTIME_NAME = "rolldown-runtime";
const RUNTIME_IMPORT = /^import \{ \w+ as __exportAll \} from "\.\/rolldown-runtime\.[^"]+";$/m;
/** Rolldown puts this one helper in a chunk of its own, which would add a round trip to those that import it. */
const EXPORT_ALL = `const __exportAll = (getters) => Object.defineProperties({},
  Object.fromEntries(Object.entries(getters).map(([name, get]) => [name, { get, enumerable: true }])));`;

/** Parses `a as b, c` into `[["a", "b"], ["c", "c"]]`. */
const parseSpecifiers = (list = ""): string[][] =>
  [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, source, target = source]) => [source, target]);

export const chunkPlugin: Plugin = {
  name: "link-chunks",
  renderChunk(code, { isEntry, imports, fileName }) {
    const replaceDynamicImports = (source: string, importChunk: string): string =>
      source.replace(/\bimport\("(\.[^"]+)"\)/g, (_, specifier) => {
        const path = posix.join(posix.dirname(fileName), specifier);
        if (path === "element.js") throw new Error(`${fileName} imports a module of element.js dynamically`);
        return `${importChunk}(${JSON.stringify(path)})`;
      });
    if (!isEntry) {
      const linked = code.replace(RUNTIME_IMPORT, EXPORT_ALL).replace(ENTRY_IMPORT, (_, list) => {
        const bindings = parseSpecifiers(list).map(([exported, local]) => `${exported}: ${local}`);
        return `const { ${bindings} } = ${SHARED_EXPORTS};`;
      });
      for (const path of ["../element.js", `./${RUNTIME_NAME}`]) {
        if (linked.includes(`"${path}`)) throw new Error(`${fileName} still imports ${path}`);
      }
      return replaceDynamicImports(linked, `${SHARED_EXPORTS}.importChunk`);
    }
    // A static import that fails after a redeploy would leave no code running to recover.
    if (imports.length > 0) throw new Error(`element.js must have no static imports, but imports ${imports}`);
    const exports = parseSpecifiers(/^export \{([^}]*)\};$/m.exec(code)?.[1]);
    const locals = Object.fromEntries(exports.map(([local, exported]) => [exported, local]));
    const properties = exports.map(([local, exported]) => `${exported}: ${local}`);
    // If the page loads this build twice, the first copy defines the element and owns the chunks.
    return `${replaceDynamicImports(code, locals.importChunk)}\n${SHARED_EXPORTS} ??= { ${properties} };`;
  },
  generateBundle(_, bundle) {
    for (const [path, { name }] of Object.entries(bundle)) if (name === RUNTIME_NAME) delete bundle[path];
  },
};
