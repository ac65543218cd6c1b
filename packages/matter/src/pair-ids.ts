import type { Modules } from "./host.js";

type PairId = Modules["Pair"]["id"];

/** 2 to this power pairs are remembered, each in the one slot that its bodies hash to. */
const SLOT_BITS = 12;

/**
 * Matter spells out a pair's id each time that it looks the pair up, and finding a new string in its table
 * takes longer than the collision test. This gives the same ids, but mostly as the strings that it gave before.
 */
export function rememberingIds(spell: PairId): PairId {
  const slots: { low: number; high: number; id: string }[] = new Array(1 << SLOT_BITS).fill(
    undefined,
  );
  return (a, b) => {
    const low = Math.min(a.id, b.id);
    const high = Math.max(a.id, b.id);
    const slot = Math.imul(Math.imul(low, 0x85ebca6b) ^ high, 0x9e3779b1) >>> (32 - SLOT_BITS);
    const known = slots[slot];
    if (known && known.low === low && known.high === high) return known.id;
    slots[slot] = { low, high, id: spell(a, b) };
    return slots[slot].id;
  };
}
