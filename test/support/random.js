/** Multiplies the number of random cases: `SCALE=20 npm run test:newest` is a long run. */
// biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the tests.
export const SCALE = Number(process.env.SCALE ?? 1);

/** A seeded source of random numbers. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x7feb352d);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
  return {
    between: (low, high) => low + (high - low) * next(),
    whole: (low, high) => low + Math.floor((high - low + 1) * next()),
    chance: (share) => next() < share,
    pick: (items) => items[Math.floor(items.length * next())],
  };
}
