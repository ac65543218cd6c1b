import { type EditScan, editScan } from "truearc/adapter";
import { type Body, isMover, listed, type Part, type World } from "../engine/internals.js";
import { spotAfterFrame } from "../engine/sprite.js";

/** A body counts as being moved for this many steps after it last was. */
const LATELY = 10;

/** A sum of a mover's own settings. The weights only keep one change from undoing another. */
export function settingsDigest(body: Body): number {
  const { gameObject: sprite, acceleration, drag, gravity, offset } = body;
  let size = 0;
  if (sprite) {
    size = sprite.scaleX * (0.3137 + offset.x - sprite.displayOriginX);
    size += sprite.scaleY * (0.4271 + 1.3247 * (offset.y - sprite.displayOriginY));
    // Such a body takes the size of its turned sprite.
    if (body.syncBounds && !body.angularVelocity) size += Math.round(sprite.angle);
  }
  const shape = size + 0.0173 * body.sourceWidth + 0.0291 * body.sourceHeight;
  const pull = body.allowGravity ? 1 + 0.5381 * gravity.x + 0.6491 * gravity.y : 0;
  const push = 0.7523 * acceleration.x + 0.8677 * acceleration.y;
  return shape + pull + push + 0.1907 * drag.x + 0.2383 * drag.y;
}

/** A sum that only the game changes between two steps. It leaves out the angle, which turns the sprite alone. */
function digest(body: Body): number {
  const { gameObject: sprite, velocity } = body;
  let { x, y } = spotAfterFrame(body);
  for (let parent = sprite?.parentContainer; parent; parent = parent.parentContainer) {
    x += parent.x + parent.angle;
    y += parent.y + parent.scaleX;
  }
  const speed = 0.7349 * velocity.x + 0.5773 * velocity.y + 0.4472 * body.angularVelocity;
  return x + 1.6181 * y + speed + settingsDigest(body);
}

/** Finds the bodies that the game's own code changes. */
export class Edits implements EditScan<Part> {
  /** Counts the changes to the tree of static bodies, each of which may change the order in which they are met. */
  staticRevision = 0;
  private steps = 0;
  /** The static bodies that have been moved since the mark, and the step in which each was last moved. */
  private readonly statics = new Set<Body>();
  private readonly lastMoved = new WeakMap<Body, number>();
  /** The digests of bodies before and after the game's calls of `collide`, which are foreseen and so no edit. */
  private readonly collided = new Map<Body, { before: number; after: number }>();
  private readonly movers: EditScan<Body>;
  private waiting = false;
  /** The bodies that were changed while a step waited for the pairs that are collided by hand. */
  private readonly changedInStep = new Map<Body, { step: number; again: boolean }>();

  constructor(world: World) {
    const { collided } = this;
    this.movers = editScan(
      () => listed(world.bodies),
      (body) => {
        const sum = digest(body);
        const known = collided.size ? collided.get(body) : undefined;
        return known?.after === sum ? known.before : sum;
      },
    );
  }

  /** While a step waits, the mark stays where the wait began. */
  mark(): void {
    if (this.waiting) return;
    if (this.statics.size) this.statics.clear();
    if (this.collided.size) this.collided.clear();
    this.movers.mark();
  }

  since(visit: (part: Part) => void): void {
    this.movers.since(visit);
    for (const body of this.statics) visit(body);
  }

  /** Phaser puts a static body into its tree again whenever it is moved or sized. */
  noteStatic(body: Body): void {
    this.staticRevision++;
    if (this.steps) this.statics.add(body);
    this.lastMoved.set(body, this.steps);
  }

  /** Whether a static body has lately been moved. */
  isMoving(body: Body): boolean {
    return (this.lastMoved.get(body) || -Infinity) > this.steps - LATELY;
  }

  /** Runs a separation that the game has asked for by hand. */
  apartFrom(bodies: Body[], separate: () => boolean): boolean {
    const movers = bodies.filter(isMover);
    const sums = movers.map(digest);
    const result = separate();
    for (const [i, body] of movers.entries()) {
      const known = this.collided.get(body);
      const before = known?.after === sums[i] ? known.before : sums[i];
      this.collided.set(body, { before, after: digest(body) });
    }
    return result;
  }

  /** Phaser's own step is over, and the game's code runs before the pairs that it collides by hand. */
  wait(): void {
    this.mark();
    this.waiting = true;
  }

  endStep(): void {
    const { changedInStep } = this;
    const step = ++this.steps;
    if (this.waiting)
      this.movers.since((body) =>
        changedInStep.set(body, { step, again: changedInStep.has(body) }),
      );
    this.waiting = false;
    if (!changedInStep.size) return;
    for (const [body, last] of changedInStep)
      if (last.step <= step - LATELY) changedInStep.delete(body);
  }

  /** The bodies that the game keeps changing ahead of its calls of `collide`. No look between two steps shows that. */
  steeredInStep(): Body[] {
    const steered: Body[] = [];
    for (const [body, { again }] of this.changedInStep) if (again) steered.push(body);
    return steered;
  }
}
