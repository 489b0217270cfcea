// Several text files in one blob, so that they are stored and parsed again as one source.

/** It is followed by a line of JSON with each file's name and size, and then by the files' bytes. */
const SIGNATURE = "\0bayescope-files\0";
const LINE_FEED = 10;

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** In the natural order of their names, since a drop's order is arbitrary. */
export function bundleFiles(files: File[]): File {
  const sorted = files.toSorted((left, right) => left.name.localeCompare(right.name, "en", { numeric: true }));
  const index = JSON.stringify(sorted.map(({ name, size }) => [name, size]));
  return new File([SIGNATURE, index, "\n", ...sorted], `${sorted[0].name} … ${sorted[sorted.length - 1].name}`);
}

/** The files of a bundle, or else `bytes` as the only file. Names lose their extension, and are made distinct. */
export function unbundleFiles(bytes: Uint8Array): NamedBytes[] {
  const decode = (start: number, end: number): string => new TextDecoder().decode(bytes.subarray(start, end));
  if (decode(0, SIGNATURE.length) !== SIGNATURE) return [{ name: "", bytes }];
  let offset = bytes.indexOf(LINE_FEED) + 1;
  const index: [string, number][] = JSON.parse(decode(SIGNATURE.length, offset));
  const stems = new Set<string>();
  return index.map(([fileName, size], position) => {
    const stem = fileName.replace(/(?<=.)\.\w+$/, "");
    const name = stems.has(stem) ? `${stem} (${position + 1})` : stem;
    stems.add(stem);
    offset += size;
    return { name, bytes: bytes.subarray(offset - size, offset) };
  });
}
