import { lendStates, type StateAccess } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import type { CopyMap } from "./copy-map.js";

type Fields = Record<string, unknown>;
type Attractor = (source: Body, other: Body) => unknown;

/** These keep naming live objects while a body is on loan. */
const KEPT = new Set(["parent", "parts", "attractors"]);

/** Gives a body another's fields themselves, so that the two share their vectors. */
function transfer(target: Body, source: Body): void {
  const [from, to] = [source, target] as unknown as Fields[];
  for (const key in to) if (!(key in from)) delete to[key];
  for (const key in from) if (from[key] !== to[key] && !KEPT.has(key)) to[key] = from[key];
}

const ALL_FIELDS: StateAccess<Body> = { save: (body) => ({ ...body }), load: transfer };

/**
 * An attractor is the game's code, and often compares its arguments with bodies that it closes over, or reads
 * and pushes those. So it is called with the live bodies, which show their copies' state until `end`.
 */
export class AttractorLoan {
  private giveBack?: () => void;
  /** Bodies may share one list of attractors. */
  private readonly wrappers = new WeakSet<Attractor>();

  constructor(private readonly map: CopyMap) {}

  /** Wraps the attractors of every copy. The lists have to be the copies' own. */
  wrap(): void {
    for (const copy of this.map.copies.values()) {
      for (const list of [copy.attractors, copy.plugin?.attractors]) {
        if (!Array.isArray(list)) continue;
        for (const [i, each] of list.entries())
          if (typeof each === "function" && !this.wrappers.has(each)) list[i] = this.wrapped(each);
      }
    }
  }

  /** Gives the live bodies their own state back. */
  end(): void {
    this.giveBack?.();
    this.giveBack = undefined;
  }

  private wrapped(attractor: Attractor): Attractor {
    const { map } = this;
    const wrapper: Attractor = (source, other) => {
      this.giveBack ??= lendStates(ALL_FIELDS, map.copies);
      const force = attractor(map.original(source), map.original(other));
      transfer(source, map.original(source));
      transfer(other, map.original(other));
      return force;
    };
    this.wrappers.add(wrapper);
    return wrapper;
  }
}
