// Reads and creates JavaScript values for the Rust bindings. The generated module imports these functions.

type TypedArray = ArrayLike<number> & { subarray(start: number, end: number): ArrayLike<number> };
type List = unknown[] | TypedArray;

/** The length of an array or typed array, or -1 for anything else. */
export function getListLength(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return ArrayBuffer.isView(value) && "length" in value ? (value.length as number) : -1;
}

/** Copies `count` of `list` from `start` into `target` at `offset`, and returns the index of the first non-number, or `count`. */
export function copyNumbers(
  list: List,
  start: number,
  target: Float64Array,
  offset = 0,
  count = target.length,
): number {
  if (!Array.isArray(list)) {
    if (count === 0 || typeof list[start] !== "number") return 0;
    target.set(count === list.length ? list : list.subarray(start, start + count), offset);
    return count;
  }
  // `set` would be as fast, but reads null and "" as 0.
  for (let i = 0; i < count; i++) {
    const value = list[start + i];
    if (typeof value !== "number") return i;
    target[offset + i] = value;
  }
  return count;
}

/** Fills `target` with an equal part of each list, and returns the index of the first list that is not `length` numbers. */
export function copyLists(lists: List[], length: number, start: number, target: Float64Array): number {
  const part = target.length / lists.length;
  for (let i = 0; i < lists.length; i++) {
    if (getListLength(lists[i]) !== length || copyNumbers(lists[i], start, target, i * part, part) < part) return i;
  }
  return lists.length;
}

/** `count` of the numbers from `start`, as an array. */
export function makeList(numbers: Float64Array, start = 0, count = numbers.length): number[] {
  const list: number[] = new Array(count);
  for (let i = 0; i < count; i++) list[i] = numbers[start + i];
  return list;
}

/** The rows of a square matrix, from its entries. */
export function makeRows(entries: Float64Array, size: number): number[][] {
  const rows: number[][] = new Array(size);
  for (let i = 0; i < size; i++) rows[i] = makeList(entries, i * size, size);
  return rows;
}

/** The first of an object's own keys that is not `known`. */
export function findUnknownKey(object: object, known: string[]): string | undefined {
  return Object.keys(object).find((key) => !known.includes(key));
}

/** A short description of a value, for an error message. */
export function describe(value: unknown): string {
  if (value === undefined) return "missing";
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (value === null || typeof value === "number" || typeof value === "boolean") return String(value);
  if (getListLength(value) >= 0) return `an array of length ${getListLength(value)}`;
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}
