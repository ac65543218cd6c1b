/** Look-ups made by scanning before an index is built. Most predictions need fewer. */
const SCANS_BEFORE_INDEX = 48;

/** Gives an item's place in a list. An item that is not in it comes last. */
export function ranker<T>(list: readonly T[]): (item: T) => number {
  const known = new Map<T, number>();
  return (item) => {
    if (known.size === SCANS_BEFORE_INDEX)
      for (const [i, each] of list.entries()) known.set(each, i);
    let rank = known.get(item);
    if (rank === undefined) {
      rank = list.indexOf(item);
      if (rank < 0) rank = list.length;
      known.set(item, rank);
    }
    return rank;
  };
}

/** A copy of `items` in the order of their ranks. */
export function inOrder<T>(items: Iterable<T>, rank: (item: T) => number): T[] {
  return [...items].sort((a, b) => rank(a) - rank(b));
}

/** Takes out of a list what is not wanted, in place, since an engine may hold on to the list. */
export function keep<T>(list: T[], wanted: (item: T) => boolean): void {
  let count = 0;
  for (const item of list) if (wanted(item)) list[count++] = item;
  list.length = count;
}

/** Finds the contacts or joints that have a given body at either end. The index is built on first use. */
export function byEnds<T, B>(
  items: readonly T[],
  ends: (item: T) => (B | null | undefined)[],
): (body: B) => readonly T[] {
  let index: Map<B | null | undefined, T[]> | undefined;
  return (body) => {
    if (!items.length) return items;
    if (!index) {
      index = new Map();
      for (const item of items) {
        for (const end of ends(item)) index.get(end)?.push(item) ?? index.set(end, [item]);
      }
    }
    return index.get(body) ?? [];
  };
}

/** The contacts or joints of all these bodies, once each, in the order of their ranks. */
export function collectLinks<T, B>(
  bodies: readonly B[],
  of: (body: B) => readonly T[],
  rank: (item: T) => number,
): T[] {
  return inOrder(new Set(bodies.flatMap(of)), rank);
}
