// Names the files of an engine, which a release build splits: see www/build/split/index.ts.

export interface EngineFiles {
  /** The asset name of the primary module, without `.wasm`. */
  engine: string;
  /** The number of patches, which apply in order. A quick build has none. */
  patchCount: number;
}

/** The asset paths of the primary module and of its patches. */
export const getEnginePaths = ({ engine, patchCount }: EngineFiles): string[] => [
  `${engine}.wasm`,
  ...Array.from({ length: patchCount }, (_, index) => `${engine}.patch${index + 1}.bin`),
];
