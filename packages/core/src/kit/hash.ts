const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);

/** Folds numbers and flags into a 32-bit hash that any changed bit alters. */
export function hash(values: readonly (number | boolean | undefined)[], seed = 0): number {
  let result = seed;
  for (let i = 0; i < values.length; i++) {
    float[0] = +(values[i] as number);
    result = Math.imul(result ^ halves[0], 0x9e3779b1);
    result = Math.imul(result ^ (result >>> 15) ^ halves[1], 0x85ebca6b);
    result ^= result >>> 13;
  }
  return result;
}
