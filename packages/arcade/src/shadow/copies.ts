import { blankBody } from "../engine/copy.js";
import type { Body, World } from "../engine/internals.js";
import { Held } from "../world/held.js";

/** The bodies that one shadow holds. All arguments and lists are of live ones. */
export class Copies {
  /** Those that it simulates, in the live world's order: dynamic ones, and static ones that the game moves. */
  movers: Body[] = [];
  statics: Body[] = [];
  /** Those of the static ones that it has moved. */
  displaced: Body[] = [];
  private byLive = new Map<Body, Body>();
  /** Copies are kept for the next time, since making one costs more than filling it. */
  private readonly spares = new WeakMap<Body, Held>();

  constructor(private readonly world: World) {}

  /** The caller fills its copy. */
  add(live: Body): Held {
    const held = this.spares.get(live) ?? new Held(live, blankBody(live, this.world));
    this.spares.set(live, held);
    held.contacts.length = 0;
    held.settings = undefined;
    held.sought = false;
    this.byLive.set(live, held.copy);
    return held;
  }

  /** The copy of a live body, if it has one. */
  of(live: Body): Body | undefined {
    return this.byLive.get(live);
  }

  delete(bodies: readonly Body[]): void {
    for (const body of bodies) this.byLive.delete(body);
    for (const list of ["movers", "statics", "displaced"] as const)
      this[list] = this[list].filter((body) => this.of(body));
  }

  clear(): void {
    this.byLive = new Map();
    this.movers = [];
    this.statics = [];
    this.displaced = [];
  }
}
