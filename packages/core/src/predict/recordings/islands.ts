import { emptyBox } from "../../math/box.js";
import { boxTree } from "../../math/box-tree.js";
import { Island } from "./island.js";
import type { RecordedBody } from "./recorded-body.js";

export type RecordedIsland<B> = Island<B, RecordedBody<B>>;

/** The longest cycle that is looked for in an island at rest, in steps. */
const MAX_PERIOD = 32;

export function islandsOf<B>(members: Iterable<RecordedBody<B>>): RecordedIsland<B>[] {
  const islands: RecordedIsland<B>[] = [];
  for (const member of members)
    if (member.island.members[0] === member) islands.push(member.island);
  return islands;
}

/** Forgets the links that lie in the past, so that bodies which have parted are islands of their own again. */
export function partition<B>(members: readonly RecordedBody<B>[], now: number): void {
  for (const member of members) {
    const { confirmed } = member.island;
    member.island = new Island<B, RecordedBody<B>>(member);
    member.island.confirmed = confirmed;
    for (const marks of [member.links, member.reads, member.writes]) {
      for (const [key, step] of marks) if (step < now) marks.delete(key as RecordedBody<B>);
    }
  }
  for (const member of members) for (const [other, step] of member.links) member.link(other, step);
}

/**
 * The number of steps after which an island is back in its present state, if its recording up to
 * `end` shows one. The engine is deterministic, so it then goes round for ever.
 */
export function periodOf<B>(
  { members }: RecordedIsland<B>,
  now: number,
  end: number,
): number | undefined {
  const [first] = members;
  const present = first.fingerprintAt(now);
  for (let period = 1; period <= MAX_PERIOD && now + 2 * period <= end; period++) {
    if (first.fingerprintAt(now + period) !== present) continue;
    if (members.every((member) => repeats(member, period, now, end))) return period;
  }
  return undefined;
}

function repeats<B>(member: RecordedBody<B>, period: number, now: number, end: number): boolean {
  if (member.lastTouch > now || member.lastCall > now) return false;
  for (let step = end - period; step >= now; step--) {
    if (member.fingerprintAt(step) !== member.fingerprintAt(step + period)) return false;
  }
  return true;
}

/**
 * Those of some islands at rest whose boxes are clear of the `staying` ones as a recording ends, and of any that
 * have to stay for that reason. The rest would be met in the next step, and recorded all over again.
 */
export function clearOf<B>(
  staying: readonly RecordedIsland<B>[],
  resting: readonly RecordedIsland<B>[],
  end: number,
): Set<RecordedIsland<B>> {
  const clear = new Set(resting);
  const boxOf = ({ swept }: RecordedBody<B>) => swept.enclose(emptyBox(), end, end);
  const near = boxTree(
    resting.flatMap(({ members }) => members),
    boxOf,
  );
  const queue = clear.size ? [...staying] : [];
  for (const { members } of queue) {
    for (const member of members)
      near(boxOf(member), ({ island }) => clear.delete(island) && queue.push(island));
  }
  return clear;
}

/** The side channels that an island reads after this step. Whoever writes one may change its last bits. */
export function channelsOf<B>({ members }: RecordedIsland<B>, now: number): object[] {
  const channels = new Set<object>();
  for (const { reads } of members) {
    if (reads.size) for (const [channel, step] of reads) if (step > now) channels.add(channel);
  }
  return [...channels];
}
