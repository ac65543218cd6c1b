/** The i-th of a sequence that covers 0 to 1 evenly at every length (van der Corput's). */
export function evenly(index: number, base = 2): number {
  let result = 0;
  for (let i = index, unit = 1 / base; i; i = Math.floor(i / base), unit /= base) {
    result += (i % base) * unit;
  }
  return result;
}

/** The first of the items with the lowest cost. The list must not be empty. */
export function least<T>(items: readonly T[], cost: (item: T) => number): T {
  const costs = items.map(cost);
  return items[costs.reduce((best, each, i) => (each < costs[best] ? i : best), 0)];
}
