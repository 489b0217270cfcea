// The engine's fingerprint of a dataset: CRC-32 over each column's length (u32) and values (f64), little-endian.

/** Bit-reversed, so the polynomial 1 is the top bit. */
const POLYNOMIAL = 0xedb88320;
const ONE = 0x80000000;

const multiplyByX = (value: number): number => (value >>> 1) ^ (value & 1 ? POLYNOMIAL : 0);

const BYTE_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = multiplyByX(value);
  return value;
});

/** The product of two polynomials over GF(2), modulo `POLYNOMIAL`. */
function multiplyPolynomials(left: number, right: number): number {
  let product = 0;
  for (let bits = left | 0, term = right; bits !== 0; bits <<= 1, term = multiplyByX(term)) {
    if (bits < 0) product ^= term;
  }
  return product;
}

export function computeColumnChecksum(column: Float64Array): number {
  let state = -1;
  for (const { buffer, byteOffset, byteLength } of [Uint32Array.of(column.length), column]) {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    for (let index = 0; index < byteLength; index++) state = (state >>> 8) ^ BYTE_TABLE[(state ^ bytes[index]) & 255];
  }
  return ~state >>> 0;
}

/** x to the power of the number of bits in a column of `rowCount` values, for `appendChecksum`. */
export function getLengthFactor(rowCount: number): number {
  let factor = ONE;
  let square = ONE >>> 8;
  for (let byteCount = 4 + 8 * rowCount; byteCount > 0; byteCount >>>= 1) {
    if (byteCount & 1) factor = multiplyPolynomials(factor, square);
    square = multiplyPolynomials(square, square);
  }
  return factor;
}

/** The checksum of a concatenation, from those of its two parts and the length factor of the second. */
export const appendChecksum = (first: number, second: number, factor: number): number =>
  (multiplyPolynomials(first, factor) ^ second) >>> 0;

export function computeFingerprint(columns: Float64Array[]): string {
  const append = (checksum: number, column: Float64Array): number =>
    appendChecksum(checksum, computeColumnChecksum(column), getLengthFactor(column.length));
  return String(columns.reduce(append, 0));
}
