/** What an island needs of its members. */
interface IslandMember<B, M extends IslandMember<B, M>> {
  readonly body: B;
  island: Island<B, M>;
}

/** Recorded bodies that act on each other at some time within their recording. Iterating gives the live ones. */
export class Island<B, M extends IslandMember<B, M>> implements Iterable<B> {
  readonly members: M[];
  /** True once the live world has been seen to follow its recording for a step. */
  confirmed = false;
  /** True once its recording is no longer believed. */
  discarded = false;
  /** For one that is at rest: it repeats the `period` steps from `since` for ever. */
  cycle?: { since: number; period: number };

  constructor(first: M) {
    this.members = [first];
  }

  static merge<B, M extends IslandMember<B, M>>(a: Island<B, M>, b: Island<B, M>): void {
    const [large, small] = a.members.length >= b.members.length ? [a, b] : [b, a];
    for (const member of small.members.splice(0)) {
      member.island = large;
      large.members.push(member);
    }
  }

  /** The recorded step that stands for a step. */
  phase(step: number): number {
    const { cycle } = this;
    return cycle ? cycle.since + ((step - cycle.since) % cycle.period) : step;
  }

  *[Symbol.iterator](): Iterator<B> {
    for (const { body } of this.members) yield body;
  }
}
