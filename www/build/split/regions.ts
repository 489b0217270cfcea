// Finds the regions of a WebAssembly function that can be left out of a module.
//
// Control flow is structured, so code from a branch to the end of the enclosing block is entered only at its start. If
// that start is never reached, one `unreachable` can replace the whole region, and the function still validates.

import { type Bytes, readInteger } from "../../src/engine/code-section.ts";

/** Offsets in a function's body. */
export interface Region {
  start: number;
  end: number;
}

const Opcode = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  brIf: 0x0d,
  brTable: 0x0e,
  call: 0x10,
  typedSelect: 0x1c,
  f32Const: 0x43,
  f64Const: 0x44,
  miscellaneousPrefix: 0xfc,
  simdPrefix: 0xfd,
};

/** Ranges of opcodes, each with the LEB128 integers and then the bytes that follow the opcode. */
type OperandTable = [first: number, last: number, integerCount: number, byteCount?: number][];

const OPERANDS: OperandTable = [
  [0x00, 0x01, 0],
  [Opcode.block, Opcode.if, 1],
  [Opcode.else, Opcode.else, 0],
  [Opcode.end, Opcode.end, 0],
  [0x0c, Opcode.brIf, 1],
  [0x0f, 0x0f, 0],
  [Opcode.call, Opcode.call, 1],
  [0x11, 0x11, 2],
  [0x1a, 0x1b, 0],
  [Opcode.typedSelect, Opcode.typedSelect, 2],
  [0x20, 0x26, 1],
  [0x28, 0x3e, 2],
  [0x3f, 0x42, 1],
  [Opcode.f32Const, Opcode.f32Const, 0, 4],
  [Opcode.f64Const, Opcode.f64Const, 0, 8],
  [0x45, 0xc4, 0],
  [0xd0, 0xd0, 1],
  [0xd1, 0xd1, 0],
  [0xd2, 0xd2, 1],
];

const PREFIXED_OPERANDS: Record<number, OperandTable> = {
  [Opcode.miscellaneousPrefix]: [
    [0, 7, 0],
    [8, 8, 2],
    [9, 9, 1],
    [10, 10, 2],
    [11, 11, 1],
    [12, 12, 2],
    [13, 13, 1],
    [14, 14, 2],
    [15, 17, 1],
  ],
  [Opcode.simdPrefix]: [
    [0, 11, 2],
    [12, 13, 0, 16],
    [14, 20, 0],
    [21, 34, 0, 1],
    [35, 83, 0],
    [84, 91, 2, 1],
    [92, 93, 2],
    [94, 255, 0],
  ],
};

function skipIntegers(body: Bytes, offset: number, count: number): number {
  let end = offset;
  for (let index = 0; index < count; index++) end = readInteger(body, end).end;
  return end;
}

/** Returns the offset of the next instruction. */
function skipInstruction(body: Bytes, offset: number): number {
  const opcode = body[offset];
  if (opcode === Opcode.brTable) return skipIntegers(body, offset + 1, readInteger(body, offset + 1).value + 2);
  const table = PREFIXED_OPERANDS[opcode];
  const { value: code, end } = table ? readInteger(body, offset + 1) : { value: opcode, end: offset + 1 };
  const entry = (table ?? OPERANDS).find((range) => code >= range[0] && code <= range[1]);
  if (!entry) throw new Error(`Cannot split the engine: the operands of opcode ${opcode} (${code}) are unknown`);
  return skipIntegers(body, end, entry[2]) + (entry[3] ?? 0);
}

/** The offset of the first instruction. A group of locals is a count and a one-byte type. */
const skipLocals = (body: Bytes): number => skipIntegers(body, 0, 1 + 2 * readInteger(body, 0).value);

/** The function's whole code, and then the regions inside it of at least `minLength` bytes, in order of `start`. */
export function listRegions(body: Bytes, minLength: number): Region[] {
  const regions: Region[] = [{ start: skipLocals(body), end: 0 }];
  // For each open block, the regions that end with it.
  const blocks = [[regions[0]]];
  for (let offset = regions[0].start; offset < body.length; ) {
    const opcode = body[offset];
    if (opcode === Opcode.end || opcode === Opcode.else) for (const region of blocks.pop() ?? []) region.end = offset;
    if (opcode >= Opcode.block && opcode <= Opcode.else) blocks.push([]);
    offset = skipInstruction(body, offset);
    const mayBeSkipped = [Opcode.if, Opcode.else, Opcode.end, Opcode.brIf].includes(opcode);
    if (!mayBeSkipped || blocks.length === 0) continue;
    const region = { start: offset, end: 0 };
    regions.push(region);
    blocks[blocks.length - 1].push(region);
  }
  return regions.filter(({ start, end }, index) => index === 0 || end - start >= minLength);
}

/** The direct calls of a function, each with its offset in `body` and the index of the function that it calls. */
export function listCalls(body: Bytes): { offset: number; callee: number }[] {
  const calls = [];
  for (let offset = skipLocals(body); offset < body.length; offset = skipInstruction(body, offset)) {
    if (body[offset] === Opcode.call) calls.push({ offset, callee: readInteger(body, offset + 1).value });
  }
  return calls;
}
