import type { Copy } from "./copy.js";
import type { Body } from "./engine.js";
import type { Entry } from "./entry.js";
import type { Live } from "./live.js";
import type { RapierScene } from "./scene.js";

/** Takes the bodies that a shadow does not hold out of its copy. Fixed ones cost nothing, and stay. */
export class Pruner {
  /** False while the copy still has all of the snapshot. */
  hasOmitted = false;
  private readonly omitted = new Set<Body>();
  /** Fixed bodies that have changed since the snapshot. There is no exact way to put one in. */
  private readonly outdated = new WeakSet<Body>();
  /** False while sleepers that are not held are still in the copy. */
  private complete = false;

  constructor(
    private readonly live: Live,
    private readonly copy: Copy,
    private readonly held: ReadonlyMap<Body, unknown>,
  ) {}

  /** For a copy of a stage, which has no movable body to begin with. */
  startBare(): void {
    this.complete = this.hasOmitted = true;
  }

  /** Sleepers cost nothing either, so they stay unless the live ones may change meanwhile. */
  start(scene: RapierScene, lasting: boolean): void {
    const others = scene.movers.filter((entry) => !this.held.has(entry.body) && entry.enabled);
    const active = lasting
      ? others
      : others.filter(({ body }) => scene.activity(body) === "active");
    // Looking up a body's neighbours costs about as much as taking one out.
    this.complete = others.length <= 2 * active.length;
    if (this.complete) for (const { body } of others) this.omit(body);
    else for (const entry of active) this.clearAway(entry);
  }

  /** Takes out a live body that is not held, with the sleepers that its going would wake. */
  clearAway(first: Entry): void {
    if (this.complete || this.omitted.has(first.body)) return;
    const queue: Entry[] = [];
    const add = (entry: Entry) => {
      if (!entry.movable || this.held.has(entry.body) || this.omitted.has(entry.body)) return;
      this.omitted.add(entry.body);
      queue.push(entry);
    };
    add(first);
    for (const entry of queue) {
      this.omit(entry.body);
      this.live.links(entry, add);
    }
  }

  outdate(body: Body): void {
    this.outdated.add(body);
    this.omit(body);
  }

  private omit(body: Body): void {
    this.hasOmitted = true;
    this.copy.omit(body);
  }

  /** Whether the copy has a fixed live body as it is now. */
  has(body: Body): boolean {
    return !this.outdated.has(body) && !!this.copy.find(body);
  }
}
