// Filled in by the bundling step. It is apart from build-constants.ts so that it stays out of the entry script.

/** The paths of all string tables that the element can load. */
export declare const TEXT_PATHS: string[];

/** The paths of the text files of all built-in datasets. */
export declare const DATA_FILE_PATHS: string[];
