// Constants that the bundling step (www/build/scripts.ts) fills in for each variant of a script.

/** Imports a module whose default export is a file, gzipped and in base64. */
export type EmbeddedFile = () => Promise<{ default: string }>;

/** A hash of every script and asset of this build. */
export declare const BUILD_ID: string;

/** The URL of the entry script. It is undefined in users' bundles and in an exported HTML file. */
export declare const SCRIPT_URL: string | undefined;

/** The element's assets by path. These three are defined only in the variant for users' bundlers. */
export declare const EMBEDDED_ASSETS: Record<string, EmbeddedFile> | undefined;
export declare const EMBEDDED_NUMBERS: EmbeddedFile | undefined;
export declare const EMBEDDED_TABLE: EmbeddedFile | undefined;
