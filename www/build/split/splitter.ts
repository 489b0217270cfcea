// Instruments a module to record which regions run, and writes it with any subset of its regions.

import {
  type Bytes,
  concatenateBytes,
  encodeBodies,
  encodeInteger,
  replaceBodies,
} from "../../src/engine/code-section.ts";
import { listCalls, listRegions, type Region } from "./regions.ts";

/** By region index, 1 if the region has run or is to be kept. It must include the regions that enclose those it includes. */
export type Coverage = Uint8Array;

interface IndexedRegion extends Region {
  index: number;
}

const I32_CONST = 0x41;
const I32_STORE8 = 0x3a;
/** Both `unreachable`, and an empty list of locals. */
const STUB = [0x00];

export class Splitter {
  readonly #module: Bytes;
  readonly #functions: { body: Bytes; regions: IndexedRegion[] }[] = [];
  /** By region index, the bytes that are in no inner region. */
  readonly #ownLengths: number[] = [];
  /** By region index, the regions that it can enter next: its inner ones, and the functions that it calls directly. */
  readonly #successors: number[][] = [];
  readonly #importCount: number;

  /** Code is left out by whole functions, and inside them by regions of at least `minRegionLength` bytes. */
  constructor(module: Bytes, minRegionLength: number) {
    this.#module = module;
    replaceBodies(module, (body) => {
      this.#functions.push({ body, regions: this.#addRegions(listRegions(body, minRegionLength)) });
      return body;
    });
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
    this.#importCount = imports.filter(({ kind }) => kind === "function").length;
    for (const { body, regions } of this.#functions) {
      for (const { offset, callee } of listCalls(body)) {
        const caller = regions.findLast(({ start, end }) => start <= offset && offset < end);
        const calleeCode = this.#functions[callee - this.#importCount]?.regions[0];
        if (caller && calleeCode) this.#successors[caller.index].push(calleeCode.index);
      }
    }
  }

  #addRegions(regions: Region[]): IndexedRegion[] {
    const enclosing: IndexedRegion[] = [];
    return regions.map(({ start, end }) => {
      const index = this.regionCount;
      while (enclosing.length > 0 && enclosing[enclosing.length - 1].end < end) enclosing.pop();
      const parent = enclosing.at(-1);
      if (parent) {
        this.#ownLengths[parent.index] -= end - start;
        this.#successors[parent.index].push(index);
      }
      this.#ownLengths.push(end - start);
      this.#successors.push([]);
      enclosing.push({ start, end, index });
      return { start, end, index };
    });
  }

  get regionCount(): number {
    return this.#ownLengths.length;
  }

  /** The bytes of code that `coverage` keeps. */
  measureCode(coverage: Coverage): number {
    return this.#ownLengths.reduce((sum, length, index) => sum + length * coverage[index], 0);
  }

  /** `start` and the regions that it can reach by direct calls, without passing through those of `excluded`. */
  #listReachable(start: number, excluded?: Coverage): number[] {
    const reachable = new Set(excluded?.[start] ? [] : [start]);
    // The iteration includes the regions that are added meanwhile.
    for (const index of reachable)
      for (const next of this.#successors[index]) if (!excluded?.[next]) reachable.add(next);
    return [...reachable];
  }

  /** Adds to `coverage` all the code that the function with the index `functionIndex` can reach by direct calls. */
  addFunction(coverage: Coverage, functionIndex: number): void {
    const [code] = this.#functions[functionIndex - this.#importCount].regions;
    for (const index of this.#listReachable(code.index)) coverage[index] = 1;
  }

  /**
   * Adds the branches that `coverage` did not take, each with all the code that it can reach by direct calls. It adds
   * the shortest first, and stops at `maxCodeLength` bytes in all.
   */
  addUntakenBranches(coverage: Coverage, maxCodeLength: number): Coverage {
    const extended = coverage.slice();
    const findReachable = (branch: number): { indices: number[]; length: number } => {
      const indices = this.#listReachable(branch, extended);
      return { indices, length: indices.reduce((sum, index) => sum + this.#ownLengths[index], 0) };
    };
    const branches = this.#successors
      .flatMap((successors, index) => (coverage[index] ? successors.filter((next) => !coverage[next]) : []))
      .map((index) => ({ index, length: findReachable(index).length }))
      .sort((a, b) => a.length - b.length);
    let codeLength = this.measureCode(coverage);
    for (const branch of branches) {
      const { indices, length } = findReachable(branch.index);
      if (codeLength + length > maxCodeLength) continue;
      codeLength += length;
      for (const index of indices) extended[index] = 1;
    }
    return extended;
  }

  /** In the result, a region writes 1 to the address of its index. The lowest addresses are the unused far end of the stack. */
  instrumentModule(): Bytes {
    return replaceBodies(this.#module, (body, functionIndex) => {
      const { regions } = this.#functions[functionIndex];
      const parts = regions.flatMap(({ start, index }, position) => [
        [I32_CONST, 0, I32_CONST, 1, I32_STORE8, 0, ...encodeInteger(index)],
        body.subarray(start, regions[position + 1]?.start),
      ]);
      return concatenateBytes([body.subarray(0, regions[0].start), ...parts]);
    });
  }

  /** The module with a stub in place of each region that `coverage` lacks. */
  createModule(coverage: Coverage): Bytes {
    return replaceBodies(this.#module, (body, index) =>
      replaceWithStubs(body, { start: 0, end: body.length }, this.#listGaps(index, coverage)),
    );
  }

  /** What `applyPatch` needs to turn the module of `base` into that of `target`, which must include `base`. */
  createPatch(base: Coverage, target: Coverage): Bytes {
    const editLists = this.#functions.map(({ body }, functionIndex) => {
      const remainingGaps = this.#listGaps(functionIndex, target);
      const parts: ArrayLike<number>[] = [];
      let keptLength = 0;
      let offset = 0;
      for (const gap of this.#listGaps(functionIndex, base)) {
        keptLength += gap.start - offset;
        offset = gap.end;
        if (target[gap.index]) {
          const replacement = replaceWithStubs(body, gap, remainingGaps);
          parts.push(encodeInteger(keptLength), encodeInteger(replacement.length), replacement);
          keptLength = 0;
        } else keptLength += STUB.length;
      }
      return concatenateBytes(parts);
    });
    return encodeBodies(editLists);
  }

  /** The outermost regions of a function that `coverage` lacks. A function that never runs also loses its locals. */
  #listGaps(functionIndex: number, coverage: Coverage): IndexedRegion[] {
    const { regions } = this.#functions[functionIndex];
    const [code] = regions;
    if (!coverage[code.index]) return [{ start: 0, end: code.start, index: code.index }, code];
    const gaps: IndexedRegion[] = [];
    for (const region of regions)
      if (!coverage[region.index] && region.start >= (gaps.at(-1)?.end ?? 0)) gaps.push(region);
    return gaps;
  }
}

/** The bytes of `range`, with a stub for each of the `gaps` inside it. */
function replaceWithStubs(body: Bytes, range: Region, gaps: Region[]): Bytes {
  const parts: ArrayLike<number>[] = [];
  let offset = range.start;
  for (const { start, end } of gaps) {
    if (start < range.start || end > range.end) continue;
    parts.push(body.subarray(offset, start), STUB);
    offset = end;
  }
  return concatenateBytes([...parts, body.subarray(offset, range.end)]);
}
