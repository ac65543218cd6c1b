import type { World } from "../engine/internals.js";

/** A power of two. The table doubles whenever it is half full. */
const FIRST_SIZE = 32;

const EMPTY = -1;

/** Values by pair of ids, in the order in which they came. */
class Entries {
  /** The numbers from 0, one for each entry. */
  readonly places: number[] = [];
  readonly values: unknown[] = [];
  private pairs = new Int32Array(FIRST_SIZE / 2);
  private slots = new Int32Array(FIRST_SIZE).fill(EMPTY);

  get(pair: number): unknown {
    const place = this.slots[this.slotOf(pair)];
    return place === EMPTY ? undefined : this.values[place];
  }

  set(pair: number, value: unknown): void {
    const { places } = this;
    if (places.length === this.pairs.length) this.grow();
    const slot = this.slotOf(pair);
    if (this.slots[slot] === EMPTY) {
      this.slots[slot] = places.length;
      this.pairs[places.length] = pair;
      places.push(places.length);
    }
    this.values[this.slots[slot]] = value;
  }

  clear(): void {
    if (!this.places.length) return;
    // Popping keeps the list's storage.
    while (this.places.length) this.places.pop();
    this.slots.fill(EMPTY);
  }

  /** The slot that holds a pair, or the free one that would. */
  private slotOf(pair: number): number {
    const { slots, pairs } = this;
    const mask = slots.length - 1;
    let slot = (Math.imul(pair, 0x9e3779b1) >>> 12) & mask;
    while (slots[slot] !== EMPTY && pairs[slots[slot]] !== pair) slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const { pairs } = this;
    this.pairs = new Int32Array(2 * pairs.length);
    this.pairs.set(pairs);
    this.slots = new Int32Array(4 * pairs.length).fill(EMPTY);
    for (const place of this.places) this.slots[this.slotOf(pairs[place])] = place;
  }
}

/** Two ids as one number. Like p2, it keeps 16 bits of each, so that it confuses the same pairs. */
export function pairOf(a: number, b: number): number {
  if (a === b) return -1;
  return a > b ? (a << 16) | (b & 0xffff) : (b << 16) | (a & 0xffff);
}

/**
 * Stands in for p2's TupleDictionary in a shadow. That one builds a sparse object in every step,
 * which takes a fifth of the engine's time in a crowd. A key here is an entry's place.
 */
class PairTable {
  private entries = new Entries();

  get keys(): number[] {
    return this.entries.places;
  }

  get data(): unknown[] {
    return this.entries.values;
  }

  getByKey(key: number): unknown {
    return this.entries.values[key];
  }

  get(a: number, b: number): unknown {
    return this.entries.get(pairOf(a, b));
  }

  set(a: number, b: number, value: unknown): void {
    this.entries.set(pairOf(a, b), value);
  }

  reset(): void {
    this.entries.clear();
  }

  /** p2 resets the source straight after, so the two can trade their entries. */
  copy(source: PairTable): void {
    const { entries } = this;
    this.entries = source.entries;
    source.entries = entries;
  }
}

export function usePairTables({ narrowphase, overlapKeeper }: World): void {
  Object.assign(narrowphase, { collidingBodiesLastStep: new PairTable() });
  Object.assign(overlapKeeper, {
    overlappingShapesLastState: new PairTable(),
    overlappingShapesCurrentState: new PairTable(),
  });
}
