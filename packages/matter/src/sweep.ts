import { type Body, boxOf, type Engine, emptyList, type Pair } from "./internals.js";
import type { Member } from "./member.js";
import type { MatterScene } from "./scene.js";

const edgeOf = (body: Body) => body.bounds.min.x;

/**
 * A shadow's broadphase list. Matter sorts it stably by left edge in each step, and puts it back in the world's
 * order whenever anything is added or removed. So of two bodies with the same edge, the first is the one that
 * was further left when they last differed, or else the one that was first at the last reset.
 */
export class Sweep {
  scene!: MatterScene;
  /** Whether some tie in the last step was not in the world's order. */
  inverted = false;
  private resetAt = -Infinity;
  private readonly list = emptyList<Body>();

  constructor(
    private readonly engine: Engine,
    private readonly memberOf: (copy: Body) => Member,
  ) {}

  /** A member's place in the world's order. */
  rank({ body, added }: Member): number {
    const pending = added && added.at >= this.scene.timestamp;
    return pending
      ? this.scene.addedRank + 0.25 - 1 / (2 + added.count)
      : this.scene.bodyRank(body);
  }

  open(scene: MatterScene, movers: readonly Member[]): void {
    this.scene = scene;
    this.resetAt = -Infinity;
    this.inverted = false;
    this.engine.detector.bodies = this.list;
    this.fill([...movers].sort((a, b) => this.startRank(a) - this.startRank(b)));
  }

  /** What adding or removing anything does. `movers` are in the world's order. */
  reset(movers: readonly Member[]): void {
    this.resetAt = this.engine.timing.timestamp;
    for (const mover of movers) mover.edge = mover.formerEdge = NaN;
    this.fill(movers);
  }

  /** Makes it hold just these, in this order. */
  fill(members: readonly Member[]): void {
    this.keep(() => false);
    for (const member of members) {
      member.swept = true;
      this.list.push(member.copy);
    }
  }

  members(): Member[] {
    return this.list.map(this.memberOf);
  }

  keep(wanted: (member: Member) => boolean): void {
    const { list } = this;
    let count = 0;
    for (const copy of list) {
      const member = this.memberOf(copy);
      member.swept = wanted(member);
      if (member.swept) list[count++] = copy;
    }
    while (list.length > count) list.pop();
  }

  get size(): number {
    return this.list.length;
  }

  /** Takes note of where a mover is as the list is about to be sorted. */
  track(mover: Member): void {
    const edge = boxOf(mover.copy, mover.box)[0];
    if (edge === mover.edge) return;
    mover.formerEdge = mover.edge;
    mover.edge = edge;
    mover.inherited = false;
  }

  /** Puts a fixed body where it would be had it been there all along. False if that is not certain. */
  insert(fixed: Member): boolean {
    const { list } = this;
    const edge = edgeOf(fixed.copy);
    let certain = true;
    let place = 0;
    for (; place < list.length; place++) {
      if (edgeOf(list[place]) !== edge) continue;
      const other = this.memberOf(list[place]);
      const byRank = this.startRank(other) > this.startRank(fixed);
      const later = Number.isNaN(other.formerEdge) ? byRank : other.formerEdge > edge;
      if (other.inherited && later !== this.rank(other) > this.rank(fixed)) certain = false;
      if (later) break;
    }
    list.push(fixed.copy);
    if (place < list.length - 1) list.copyWithin(place + 1, place)[place] = fixed.copy;
    fixed.swept = true;
    return certain;
  }

  /** Does Matter's sort ahead of it. The list is nearly in order, which the built-in sort gains little from unless it is wholly so. */
  sort(): void {
    const { list } = this;
    for (let i = 1; i < list.length; i++) {
      const body = list[i];
      const edge = edgeOf(body);
      let place = i;
      for (; place > 0 && edgeOf(list[place - 1]) > edge; place--) list[place] = list[place - 1];
      if (place < i) list[place] = body;
    }
  }

  /** Visits the pairs that a reset might have changed in the step under way. The list has just been sorted. */
  visitReliant(visit: (pair: Pair) => void): void {
    const { list } = this;
    this.inverted = false;
    for (let start = 0, end = 1; end < list.length; start = end++) {
      const edge = edgeOf(list[start]);
      let inverted = false;
      for (; end < list.length && edgeOf(list[end]) === edge; end++)
        inverted ||= this.rank(this.memberOf(list[end - 1])) > this.rank(this.memberOf(list[end]));
      if (!inverted) continue;
      this.inverted = true;
      this.visitTied(edge, list.slice(start, end), visit);
    }
  }

  /** The order says whose axis a collision uses if both are as good, and in which order new pairs are listed. */
  private visitTied(edge: number, tied: Body[], visit: (pair: Pair) => void): void {
    const { list, collisionStart } = this.engine.pairs;
    for (const pair of list) {
      const { parentA, parentB } = pair.collision;
      if (pair.isActive && edgeOf(parentA) === edge && edgeOf(parentB) === edge) visit(pair);
    }
    const begun = collisionStart.filter(
      ({ collision }) => tied.includes(collision.parentA) || tied.includes(collision.parentB),
    );
    if (begun.length > 1) for (const pair of begun) visit(pair);
  }

  /** A member's place at the last reset, or in the live list if that is later. */
  private startRank(member: Member): number {
    const pending = this.resetAt >= this.scene.timestamp;
    return pending ? this.rank(member) : this.scene.sweepRank(member.body);
  }
}
