import type { Body } from "./internals.js";
import type { Replica } from "./replica.js";

type Fields = Record<string, unknown>;
type Attractor = (source: Body, other: Body) => unknown;

/** These keep naming live objects while a body is on loan. */
const KEPT = new Set(["parent", "parts", "attractors"]);

/**
 * An attractor is the game's code, and often compares its arguments with bodies that it closes over, or reads
 * and pushes those. So it is called with the live bodies, which show their copies' state until `end`.
 */
export class AttractorLoan {
  /** The fields of the live bodies, while they are on loan. */
  private readonly kept = new Map<Body, Fields>();
  /** Bodies may share one list of attractors. */
  private readonly wrappers = new WeakSet<Attractor>();

  constructor(private readonly replica: Replica) {}

  /** Wraps the attractors of every copy. The lists have to be the copies' own. */
  wrap(): void {
    for (const copy of this.replica.copies.values()) {
      for (const list of [copy.attractors, copy.plugin?.attractors]) {
        if (!Array.isArray(list)) continue;
        for (const [i, each] of list.entries())
          if (typeof each === "function" && !this.wrappers.has(each)) list[i] = this.wrapped(each);
      }
    }
  }

  /** Gives the live bodies their own state back. */
  end(): void {
    for (const [body, fields] of this.kept) {
      const live = body as unknown as Fields;
      for (const key in live) {
        if (!(key in fields)) delete live[key];
        else if (!Object.is(live[key], fields[key])) live[key] = fields[key];
      }
    }
    this.kept.clear();
  }

  private wrapped(attractor: Attractor): Attractor {
    const { original } = this.replica;
    const wrapper: Attractor = (source, other) => {
      if (!this.kept.size) this.begin();
      const force = attractor(original(source), original(other));
      transfer(original(source), source);
      transfer(original(other), other);
      return force;
    };
    this.wrappers.add(wrapper);
    return wrapper;
  }

  private begin(): void {
    for (const [body, copy] of this.replica.copies) {
      this.kept.set(body, { ...body });
      transfer(copy, body);
    }
  }
}

function transfer(source: Body, target: Body): void {
  const [from, to] = [source, target] as unknown as Fields[];
  for (const key in from) if (from[key] !== to[key] && !KEPT.has(key)) to[key] = from[key];
}
