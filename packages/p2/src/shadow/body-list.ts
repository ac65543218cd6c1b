import { keep, type ShadowHost } from "truearc/adapter";
import type { Body, World } from "../engine/internals.js";
import { isEs, sleepsByIsland } from "../engine/version.js";
import { updatedBox } from "../world/boxes.js";
import type { P2View } from "../world/view.js";
import { BodyEntry } from "./body-entry.js";
import { copyBody } from "./copy.js";

/** The bodies of a shadow world, kept in the live world's orders. */
export class BodyList {
  /** Those that are in the world, in the order of its bodies. */
  readonly movers: BodyEntry[] = [];
  /** The live body that has index 0. p2-es takes island 0 for no island, so no other may have it. */
  first: Body | undefined;
  /** True if it has every body of the live world from the start, so that none has to be looked for. */
  whole = false;
  view!: P2View;
  private byBody = new Map<Body, BodyEntry>();
  private byCopy = new Map<Body, BodyEntry>();
  private readonly fixed: BodyEntry[] = [];
  /** The live bodies that have lost their place in the world's list. */
  private readonly removed = new Set<Body>();
  private arrivals = 0;
  private disordered = false;

  constructor(private readonly world: World) {}

  get(body: Body): BodyEntry | undefined {
    return this.byBody.get(body);
  }

  /** The entry that a copy belongs to. */
  of(copy: Body): BodyEntry {
    return this.byCopy.get(copy) as BodyEntry;
  }

  all(): Iterable<BodyEntry> {
    return this.byBody.values();
  }

  /** The live body behind a copy. A live body is its own. */
  readonly original = (copy: Body): Body => this.byCopy.get(copy)?.body ?? copy;

  /** Copies the movers in. Where the only other bodies are a few fixed ones, it is cheaper to have those too. */
  open(view: P2View, movers: readonly Body[], host: ShadowHost<Body>): void {
    this.view = view;
    this.first = isEs(this.world) ? view.bodies.find(({ index }) => index === 0) : undefined;
    for (const body of movers) this.enlist(this.add(body));
    this.whole = view.coupling === "all";
    const recorded = host.traced || host.persistent;
    if (recorded || view.hasIdleConstraint) return;
    if (movers.length < 2 || 2 * movers.length < view.bodies.length) return;
    const others = view.bodies.filter((body) => !this.get(body));
    if (others.some((body) => view.activity(body) !== "fixed")) return;
    for (const body of others) host.meet(body);
    this.whole = others.every((body) => this.get(body));
    if (this.whole) for (const body of others) this.enlist(this.get(body) as BodyEntry, false);
  }

  /** Puts an entry in the lists, which then need `sort`. */
  enlist(entry: BodyEntry, mover = true): void {
    const { bodies, broadphase } = this.world;
    entry.mover = mover;
    entry.listed = !!entry.copy.world;
    if (!entry.listed) return;
    if (mover) this.movers.push(entry);
    bodies.push(entry.copy);
    broadphase.axisList?.push(entry.copy);
  }

  /** Puts the bodies in the live order, and the sweep in that of `place`. */
  sort(place: (entry: BodyEntry) => number): void {
    const { bodies, broadphase } = this.world;
    // A whole world keeps its indices, which island sleeping leaves out of order.
    this.disordered = !this.whole;
    if (bodies.length < 2) return;
    this.movers.sort((a, b) => this.rank(a) - this.rank(b));
    this.sortBodies();
    broadphase.axisList?.sort((a, b) => place(this.of(a)) - place(this.of(b)));
  }

  /** Copies a body, and leaves it unlisted. */
  add(body: Body): BodyEntry {
    const { overridden, world: live } = this.view;
    const entry = new BodyEntry(body, copyBody(body, overridden));
    entry.copy.world = body.world === live ? this.world : null;
    entry.removals = this.view.removalsOf(body);
    this.byBody.set(body, entry);
    this.byCopy.set(entry.copy, entry);
    return entry;
  }

  /** Notes the edge by which the coming step sorts a body. */
  noteEdge(entry: BodyEntry): void {
    const edge = updatedBox(entry.copy).lowerBound[this.world.broadphase.axisIndex ?? 0];
    if (edge < entry.edge) entry.side = 1;
    else if (edge > entry.edge) entry.side = -1;
    entry.edge = edge;
  }

  /**
   * Lets a fixed body take part. The broadphase sorts stably by one edge, so the order of two equal
   * edges is the one they had when they last differed, or else the live one.
   */
  list(entry: BodyEntry): void {
    const { copy, body } = entry;
    const { bodies, broadphase } = this.world;
    const { sweepRank } = this.view;
    this.noteEdge(entry);
    entry.listed = true;
    this.fixed.push(entry);
    bodies.push(copy);
    this.disordered = true;
    const { axisList } = broadphase;
    if (!axisList) return;
    const place = axisList.findIndex((each) => {
      const { edge, side, body: other } = this.of(each);
      if (edge !== entry.edge) return false;
      return side ? side > 0 : sweepRank(other) > sweepRank(body);
    });
    axisList.splice(place < 0 ? axisList.length : place, 0, copy);
  }

  /** Adds an "out" mover as `addBody` does. */
  bringIn(entry: BodyEntry): void {
    const { world } = this;
    const { copy } = entry;
    copy.world = world;
    if (isEs(world)) copy.index = world.bodies.length;
    entry.listed = true;
    entry.arrival = ++this.arrivals;
    entry.edge = Number.NaN;
    entry.side = 1;
    if (isEs(world)) this.first ??= entry.body;
    this.movers.push(entry);
    world.bodies.push(copy);
    world.broadphase.axisList?.push(copy);
    this.disordered ||= !this.whole;
  }

  /** Follows p2-es in numbering the bodies afresh after one has been removed. True if another now has index 0. */
  renumber(body: Body): boolean {
    const { world, view, removed } = this;
    const remaining = () => view.bodies.find((each) => !removed.has(each));
    const was = sleepsByIsland(world) || !remaining() ? this.first : remaining();
    removed.add(body);
    this.first = this.whole
      ? world.bodies[0] && this.original(world.bodies[0])
      : (remaining() ?? this.movers[0]?.body);
    return this.first !== was;
  }

  /** Unlists the fixed bodies that no mover has been near since a step. */
  retire(since: number): void {
    let any = false;
    for (const entry of this.fixed) {
      if (entry.seen >= since || entry.joined) continue;
      entry.listed = false;
      any = true;
    }
    if (any) this.compact();
  }

  /** Takes the entries that are no longer `listed` out of the lists. */
  compact(): void {
    const { bodies, broadphase } = this.world;
    const listed = (copy: Body) => this.of(copy).listed;
    keep(bodies, listed);
    if (broadphase.axisList) keep(broadphase.axisList, listed);
    keep(this.movers, (entry) => entry.listed);
    keep(this.fixed, (entry) => entry.listed);
    this.disordered = true;
  }

  forget(entries: readonly BodyEntry[]): void {
    for (const entry of entries) entry.listed = false;
    this.compact();
    for (const { body, copy } of entries) {
      this.byBody.delete(body);
      this.byCopy.delete(copy);
    }
    for (const { neighbourhood } of this.movers) neighbourhood.forget();
  }

  /** Brings the bodies' order and indices up to date. Only a naive broadphase minds where fixed ones are. */
  restoreOrder(): void {
    if (!this.disordered) return;
    this.disordered = false;
    const { bodies, broadphase } = this.world;
    if (!broadphase.axisList && !this.whole) this.sortBodies();
    if (!isEs(this.world)) return;
    const first = this.first && this.get(this.first)?.copy;
    let index = 0;
    for (const copy of bodies) copy.index = copy === first ? 0 : ++index;
  }

  clear(): void {
    const { bodies, broadphase } = this.world;
    if (broadphase.axisList) broadphase.axisList.length = 0;
    bodies.length = this.movers.length = this.fixed.length = this.arrivals = 0;
    if (this.removed.size) this.removed.clear();
    this.byBody = new Map();
    this.byCopy = new Map();
  }

  private rank({ body, arrival }: BodyEntry): number {
    return arrival ? this.view.bodies.length + arrival : this.view.bodyRank(body);
  }

  private sortBodies(): void {
    this.world.bodies.sort((a, b) => this.rank(this.of(a)) - this.rank(this.of(b)));
  }
}
