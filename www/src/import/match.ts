// Finds the reader options and columns with which a file reproduces a dataset that is known only by its fingerprint.

import { type DataSchema, type Options, Table } from "../../generated/table.js";
import { appendChecksum, computeColumnChecksum, computeFingerprint, getLengthFactor } from "./fingerprint.ts";
import { ANSWERS, isMessage } from "./messages.ts";

/** Bounds the time, and the probability of a CRC-32 collision: 2²⁰ / 2³² for each set of reader options. */
const MAX_TUPLES = 2 ** 20;
/** With more columns, one tuple is too costly to test and too unlikely to match, so only the hint is tried. */
const MAX_TUPLE_LENGTH = 16;
/** The most cells that are scanned for each set of reader options: a few seconds. */
const MAX_CELLS = 3e8;
/** Bounds how often a large file is parsed again with other options. */
const MAX_PARSED_BYTES = 2e8;
const MAX_PARSE_COUNT = 200;

/** Overrides that change the values, and that the import panel offers even where the reader asks no question. */
const OPTION_VARIANTS: Options[] = [
  { header: true },
  { header: false },
  { summaryRows: "keep" },
  { summaryRows: "skip" },
  { hiddenRows: "keep" },
  { missingCodes: "value" },
  { missingCodes: "missing" },
  { naLabels: "value" },
  { naLabels: "missing" },
  { frequencies: "ignore" },
  { frequencies: "expand" },
  { dateOrder: "day-first" },
  { dateOrder: "month-first" },
  { decimal: "." },
  { decimal: "," },
  { separator: "," },
  { separator: "none" },
  { shape: "list" },
  { shape: "table" },
];

type TryParse = <T>(parse: () => T) => T | undefined;

export interface MatchTarget {
  fingerprint: string;
  columnCount: number;
  /** Column indices to try first. */
  hint: number[];
}

export interface Match {
  options: Options;
  columns: number[];
  omitNonNumeric: boolean;
}

/** Tries `options` first. The wasm module must be initialized. */
export function findMatch(
  bytes: Uint8Array,
  options: Options,
  schema: DataSchema,
  target: MatchTarget,
): Match | undefined {
  // A link may have been made when the reader had the rules of version 1.
  const queue: Options[] = [options, { ...options, readerVersion: 1 }];
  const variants = OPTION_VARIANTS.flatMap((variant) => queue.map((base) => ({ ...base, ...variant })));
  const maxParseCount = Math.min(MAX_PARSE_COUNT, Math.max(4, MAX_PARSED_BYTES / bytes.length));
  const parsed = new Set<string>();
  const searched = new Set<string>();
  while (parsed.size < maxParseCount) {
    const candidate = queue.shift() ?? variants.shift();
    if (!candidate) return;
    const key = JSON.stringify(Object.entries(candidate).sort());
    if (parsed.has(key)) continue;
    parsed.add(key);
    // A reader error rules out one attempt and, if it is a question, adds each of its answers.
    const tryParse: TryParse = (parse) => {
      try {
        return parse();
      } catch (error) {
        if (!isMessage(error)) throw error;
        queue.push(...(ANSWERS[error.key] ?? []).map((answer) => ({ ...candidate, ...answer.options })));
      }
    };
    const table = tryParse(() => new Table(bytes, candidate, () => {}));
    if (!table) continue;
    try {
      const { sheets } = table.preview(0);
      if (sheets.length > 1) queue.push(...sheets.map((sheet) => ({ ...candidate, sheet })));
      const match = searchTable(table, schema, target, listCandidates(table, target, searched), tryParse);
      if (match) return { ...match, options: candidate };
    } finally {
      table.free();
    }
  }
}

function searchTable(
  table: Table,
  schema: DataSchema,
  { fingerprint }: MatchTarget,
  candidates: Iterable<number[]>,
  tryParse: TryParse,
): Omit<Match, "options"> | undefined {
  for (const columns of candidates) {
    for (const omitNonNumeric of [false, true]) {
      const dataset = tryParse(() => table.dataset(schema, Uint32Array.from(columns), omitNonNumeric));
      if (!dataset) continue;
      if (computeFingerprint(dataset.columns) === fingerprint) return { columns, omitNonNumeric };
      break;
    }
  }
}

/** `searched` holds the signatures of the tables whose tuples have been searched: most options change no value. */
function* listCandidates(table: Table, target: MatchTarget, searched: Set<string>): Generator<number[]> {
  const { columns } = table.preview(0);
  if (target.hint.length === target.columnCount) yield target.hint;
  if (target.columnCount === 1) return yield* columns.map((_, index) => [index]);
  const values = columns.map(({ isText }, index) => (isText ? undefined : (table.values(index) as Float64Array)));
  const signature = values.map((column) => column && computeColumnChecksum(column)).join();
  if (searched.has(signature)) return;
  searched.add(signature);
  yield* searchTuples(values, target);
}

/**
 * Yields the tuples of columns whose complete rows have the target's fingerprint. Columns with the same missing rows
 * share their checksums, so that a table with no missing cell is scanned once, however many tuples are tried.
 * `values` has `undefined` for a text column.
 */
export function* searchTuples(
  values: (Float64Array | undefined)[],
  { fingerprint, columnCount }: MatchTarget,
): Generator<number[]> {
  if (columnCount > MAX_TUPLE_LENGTH) return;
  const columns = values.flatMap((cells, index) => (cells ? { cells, index, pattern: 0 } : []));
  const patterns = new Map<string, number>();
  for (const column of columns) {
    const isMissing = column.cells.map((value) => Number(Number.isNaN(value)));
    const key = computeFingerprint([isMissing]);
    column.pattern = patterns.get(key) ?? patterns.size;
    patterns.set(key, column.pattern);
  }

  const checksumsByPatterns = new Map<string, Map<number, { checksum: number; factor: number }>>();
  let tupleCount = 0;
  let cellCount = 0;
  for (const tuple of listTuples(columns, columnCount)) {
    if (++tupleCount > MAX_TUPLES || cellCount > MAX_CELLS) return;
    const key = patterns.size > 1 ? [...new Set(tuple.map(({ pattern }) => pattern))].sort().join() : "";
    const checksums = checksumsByPatterns.get(key) ?? new Map();
    checksumsByPatterns.set(key, checksums);
    let combined = 0;
    for (const { cells, index } of tuple) {
      if (!checksums.has(index)) {
        const complete = cells.filter((_, row) => tuple.every((other) => !Number.isNaN(other.cells[row])));
        checksums.set(index, { checksum: computeColumnChecksum(complete), factor: getLengthFactor(complete.length) });
        cellCount += cells.length * columnCount;
      }
      const { checksum, factor } = checksums.get(index);
      combined = appendChecksum(combined, checksum, factor);
    }
    if (combined === Number(fingerprint)) yield tuple.map(({ index }) => index);
  }
}

/** Tuples of distinct items: first those in the items' own order, which are the likeliest, and then every order. */
function* listTuples<T>(items: T[], length: number): Generator<T[]> {
  function* combine(prefix: T[], start: number): Generator<T[]> {
    if (prefix.length === length) return yield prefix;
    for (let index = start; index <= items.length - length + prefix.length; index++) {
      yield* combine([...prefix, items[index]], index + 1);
    }
  }
  function* permute(prefix: T[]): Generator<T[]> {
    if (prefix.length === length) return yield prefix;
    for (const item of items) if (!prefix.includes(item)) yield* permute([...prefix, item]);
  }
  if (items.length < length) return;
  yield* combine([], 0);
  yield* permute([]);
}
