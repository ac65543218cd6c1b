import type { Body, Composite, Constraint } from "./internals.js";

/** Everything of one kind in a composite, in Matter's order. It leaves the live cache unwritten. */
function everything<T>(from: Composite, own: (composite: Composite) => T[]): T[] {
  if (!from.composites.length) return own(from);
  return own(from).concat(...from.composites.map((child) => everything(child, own)));
}

export const allBodies = (from: Composite): Body[] =>
  from.cache?.allBodies ?? everything(from, ({ bodies }) => bodies);

export const allConstraints = (from: Composite): Constraint[] =>
  from.cache?.allConstraints ?? everything(from, ({ constraints }) => constraints);

export const allComposites = (from: Composite): Composite[] =>
  from.cache?.allComposites ?? everything(from, ({ composites }) => composites);

/** Takes a body or a constraint out of a composite and all that are inside it. */
export function takeOut(from: Composite, item: Body | Constraint): void {
  for (const list of [from.bodies, from.constraints] as (typeof item)[][])
    if (list.includes(item)) list.splice(list.indexOf(item), 1);
  for (const child of from.composites) takeOut(child, item);
}

/** The body at a place in a composite's order, or else how many places lie beyond its end. */
function bodyAt({ bodies, composites }: Composite, place: number): Body | number {
  if (place < bodies.length) return bodies[place];
  let found: Body | number = place - bodies.length;
  for (let i = 0; i < composites.length && typeof found === "number"; i++)
    found = bodyAt(composites[i], found);
  return found;
}

/** Knows which bodies a world holds and in what order, since a Matter body does not know its world. */
export class BodyList {
  /** As of the last `update`. Both are replaced, never changed. */
  bodies: readonly Body[] = [];
  ranks: ReadonlyMap<Body, number> = new Map();
  /** Those that Matter steps twice, as it does the bodies of Phaser's `imageStack`. */
  readonly twice = new Set<Body>();
  private cached: Body[] | undefined;

  constructor(private readonly engine: { world: Composite }) {}

  has(body: Body): boolean {
    const { world } = this.engine;
    const cached = world.cache?.allBodies;
    if (cached && cached === this.cached) return this.ranks.has(body);
    // Matter fills its cache again only in the next step. Until then, most bodies are where they were.
    const rank = this.ranks.get(body);
    if (!cached && rank !== undefined && bodyAt(world, rank) === body) return true;
    this.update();
    return this.ranks.has(body);
  }

  /** Updates, unless Matter's cache shows that nothing has changed. */
  refresh(): void {
    const cached = this.engine.world.cache?.allBodies;
    if (!cached || cached !== this.cached) this.update();
  }

  update(): void {
    const { world } = this.engine;
    const bodies = allBodies(world);
    this.cached = world.cache?.allBodies;
    let same = bodies.length === this.bodies.length;
    for (let i = 0; same && i < bodies.length; i++) same = bodies[i] === this.bodies[i];
    if (same) return;
    const ranks = new Map<Body, number>();
    this.twice.clear();
    for (let i = 0; i < bodies.length; i++) {
      const { size } = ranks;
      if (ranks.set(bodies[i], i).size === size) this.twice.add(bodies[i]);
    }
    this.bodies = bodies.slice();
    this.ranks = ranks;
  }
}
