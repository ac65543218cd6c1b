import { keep } from "truearc/adapter";
import { isEs } from "./access.js";
import { bodyLike, copyBody } from "./copy.js";
import type { Body, World } from "./internals.js";
import { Member } from "./member.js";
import type { P2Scene } from "./scene.js";

/** The bodies of a shadow world, kept in the live world's orders. */
export class Members {
  /** Those that are in the world, in the order of its bodies. */
  readonly movers: Member[] = [];
  /** The live body that has index 0. p2-es takes island 0 for no island, so no other may have it. */
  first: Body | undefined;
  scene!: P2Scene;
  private byBody = new Map<Body, Member>();
  private byCopy = new Map<Body, Member>();
  /** Members from earlier runs, to be filled again. */
  private readonly spares = new WeakMap<Body, Member>();
  private readonly fixed: Member[] = [];
  private arrivals = 0;
  private disordered = false;

  constructor(
    private readonly live: World,
    private readonly world: World,
  ) {}

  get(body: Body): Member | undefined {
    return this.byBody.get(body);
  }

  /** The member that a copy belongs to. */
  of(copy: Body): Member {
    return this.byCopy.get(copy) as Member;
  }

  all(): Iterable<Member> {
    return this.byBody.values();
  }

  /** The live body behind a copy. A live body is its own. */
  readonly original = (copy: Body): Body => this.byCopy.get(copy)?.body ?? copy;

  /** Copies the movers in. */
  open(scene: P2Scene, bodies: readonly Body[]): void {
    this.scene = scene;
    this.first = isEs(this.world) ? scene.bodies.find(({ index }) => index === 0) : undefined;
    for (const body of bodies) this.enlist(this.add(body));
  }

  /** Makes a member a mover. The lists then need `sort`. */
  enlist(member: Member): void {
    const { bodies, broadphase } = this.world;
    member.mover = true;
    member.listed = !!member.copy.world;
    if (!member.listed) return;
    this.movers.push(member);
    bodies.push(member.copy);
    broadphase.axisList?.push(member.copy);
  }

  /** Puts the bodies in the live order, and the sweep in that of `place`. */
  sort(place: (member: Member) => number): void {
    const { bodies, broadphase } = this.world;
    // A whole world keeps its indices, which island sleeping leaves out of order.
    this.disordered = this.scene.coupling !== "all";
    if (bodies.length < 2) return;
    this.movers.sort((a, b) => this.rank(a) - this.rank(b));
    this.sortBodies();
    broadphase.axisList?.sort((a, b) => place(this.of(a)) - place(this.of(b)));
  }

  /** Copies a body, and leaves it unlisted. */
  add(body: Body): Member {
    const { overridden } = this.scene;
    const member = this.spares.get(body) ?? new Member(body, bodyLike(body, overridden));
    this.spares.set(body, member);
    copyBody(member.copy, body);
    member.copy.world = body.world === this.live ? this.world : null;
    member.mover = member.listed = member.joined = false;
    member.seen = member.arrival = member.side = 0;
    member.edge = Number.NaN;
    member.neighbourhood.forget();
    member.swept.fill(Infinity, 0, 2).fill(-Infinity, 2);
    member.returns = this.scene.returnsOf(body);
    this.byBody.set(body, member);
    this.byCopy.set(member.copy, member);
    return member;
  }

  /** Notes the edge by which the coming step sorts a body. Its box has to be up to date. */
  noteEdge(member: Member): void {
    const edge = member.copy.aabb.lowerBound[this.world.broadphase.axisIndex ?? 0];
    if (edge < member.edge) member.side = 1;
    else if (edge > member.edge) member.side = -1;
    member.edge = edge;
  }

  /**
   * Lets a fixed body take part. The broadphase sorts stably by one edge, so the order of two equal
   * edges is the one they had when they last differed, or else the live one.
   */
  list(member: Member): void {
    const { copy, body } = member;
    const { bodies, broadphase } = this.world;
    const { sweepRank } = this.scene;
    if (copy.aabbNeedsUpdate) copy.updateAABB();
    this.noteEdge(member);
    member.listed = true;
    this.fixed.push(member);
    bodies.push(copy);
    this.disordered = true;
    const { axisList } = broadphase;
    if (!axisList) return;
    const place = axisList.findIndex((each) => {
      const { edge, side, body: other } = this.of(each);
      if (edge !== member.edge) return false;
      return side ? side > 0 : sweepRank(other) > sweepRank(body);
    });
    axisList.splice(place < 0 ? axisList.length : place, 0, copy);
  }

  /** Adds an "out" mover as `addBody` does. */
  bringIn(member: Member): void {
    const { world } = this;
    const { copy } = member;
    copy.world = world;
    if (isEs(world)) copy.index = world.bodies.length;
    member.listed = true;
    member.arrival = ++this.arrivals;
    member.edge = Number.NaN;
    member.side = 1;
    if (isEs(world)) this.first ??= member.body;
    this.movers.push(member);
    world.bodies.push(copy);
    world.broadphase.axisList?.push(copy);
    this.disordered ||= this.scene.coupling !== "all";
  }

  /** Unlists the fixed bodies that no mover has been near since a step. */
  retire(since: number): void {
    let any = false;
    for (const member of this.fixed) {
      if (member.seen >= since || member.joined) continue;
      member.listed = false;
      any = true;
    }
    if (any) this.compact();
  }

  /** Takes the members that are no longer `listed` out of the lists. */
  compact(): void {
    const { bodies, broadphase } = this.world;
    const listed = (copy: Body) => this.of(copy).listed;
    keep(bodies, listed);
    if (broadphase.axisList) keep(broadphase.axisList, listed);
    keep(this.movers, (member) => member.listed);
    keep(this.fixed, (member) => member.listed);
    this.disordered = true;
  }

  forget(members: readonly Member[]): void {
    for (const member of members) member.listed = false;
    this.compact();
    for (const { body, copy } of members) {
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
    if (!broadphase.axisList && this.scene.coupling !== "all") this.sortBodies();
    if (!isEs(this.world)) return;
    const first = this.first && this.get(this.first)?.copy;
    let index = 0;
    for (const copy of bodies) copy.index = copy === first ? 0 : ++index;
  }

  clear(): void {
    const { bodies, broadphase } = this.world;
    if (broadphase.axisList) broadphase.axisList.length = 0;
    bodies.length = this.movers.length = this.fixed.length = this.arrivals = 0;
    this.byBody = new Map();
    this.byCopy = new Map();
  }

  private rank({ body, arrival }: Member): number {
    return arrival ? this.scene.bodies.length + arrival : this.scene.bodyRank(body);
  }

  private sortBodies(): void {
    this.world.bodies.sort((a, b) => this.rank(this.of(a)) - this.rank(this.of(b)));
  }
}
