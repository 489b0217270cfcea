// The naming rule for assets, which the build and the element share.

/** Maps `texts/common.en.json` to `assets/texts/common.en.<buildId>.json`, relative to dist/. */
export const getHashedPath = (path: string, buildId: string): string =>
  `assets/${path.replace(/\.\w+$/, `.${buildId}$&`)}`;

/** Reads the build id from the first line of an entry script. */
export const parseBuildId = (script: string): string | undefined => /^\/\/ Bayescope build (\w+)/.exec(script)?.[1];
