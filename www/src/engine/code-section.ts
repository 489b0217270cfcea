// Rewrites the function bodies of a WebAssembly module, which the build uses to split an engine and the page to patch it.

export type Bytes = Uint8Array<ArrayBuffer>;

const HEADER_LENGTH = 8;
const CODE_SECTION_ID = 10;

/** Reads the unsigned LEB128 integer at `offset`. `end` is the offset after it. */
export function readInteger(bytes: Bytes, offset: number): { value: number; end: number } {
  let value = 0;
  let end = offset;
  do value += (bytes[end] & 0x7f) << (7 * (end - offset));
  while (bytes[end++] & 0x80);
  return { value, end };
}

export const encodeInteger = (value: number): number[] =>
  value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encodeInteger(value >>> 7)];

export function concatenateBytes(parts: ArrayLike<number>[]): Bytes {
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

/** Decodes the contents of a code section: a count, and each body after its length. */
function decodeBodies(section: Bytes): Bytes[] {
  let { value: count, end: offset } = readInteger(section, 0);
  return Array.from({ length: count }, () => {
    const { value: length, end: start } = readInteger(section, offset);
    offset = start + length;
    return section.subarray(start, offset);
  });
}

export const encodeBodies = (bodies: Bytes[]): Bytes =>
  concatenateBytes([encodeInteger(bodies.length), ...bodies.flatMap((body) => [encodeInteger(body.length), body])]);

/** Returns a copy of `module` in which `replace` has given each function's body. */
export function replaceBodies(module: Bytes, replace: (body: Bytes, index: number) => Bytes): Bytes {
  for (let offset = HEADER_LENGTH; offset < module.length; ) {
    const { value: length, end: start } = readInteger(module, offset + 1);
    if (module[offset] === CODE_SECTION_ID) {
      const section = encodeBodies(decodeBodies(module.subarray(start, start + length)).map(replace));
      const [before, after] = [module.subarray(0, offset + 1), module.subarray(start + length)];
      return concatenateBytes([before, encodeInteger(section.length), section, after]);
    }
    offset = start + length;
  }
  throw new Error("The module has no code section");
}

/**
 * `patch` is encoded as a code section is, with a list of edits in place of each body. An edit replaces a one-byte stub:
 * it is the number of bytes to keep before the stub, and the replacement after its length.
 */
export function applyPatch(module: Bytes, patch: Bytes): Bytes {
  const editLists = decodeBodies(patch);
  return replaceBodies(module, (body, index) => {
    const edits = editLists[index];
    const parts: Bytes[] = [];
    let bodyOffset = 0;
    for (let offset = 0; offset < edits.length; ) {
      const { value: keptLength, end } = readInteger(edits, offset);
      const { value: length, end: start } = readInteger(edits, end);
      offset = start + length;
      parts.push(body.subarray(bodyOffset, bodyOffset + keptLength), edits.subarray(start, offset));
      bodyOffset += keptLength + 1;
    }
    return parts.length > 0 ? concatenateBytes([...parts, body.subarray(bodyOffset)]) : body;
  });
}
