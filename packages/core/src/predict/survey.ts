import type { Activity, Scene } from "../adapter/scene.js";
import type { Handle } from "../handle/handle.js";
import { type Box, boxAround, grown } from "../math/box.js";
import { boxTree } from "../math/box-tree.js";
import type { CheckedRule } from "../rules/checked-rule.js";
import { wholeScene } from "./whole-scene.js";

let surveys = 0;

/** One call's look at the live world: the adapter's scene, and what rules and follows add to it. */
export class Survey<B> {
  /** Tells it from other surveys, for what must not keep it alive. */
  readonly id = ++surveys;
  readonly scene: Scene<B>;
  /** The live world's step count, from which all steps of shadows are counted on. */
  readonly now: number;
  /** Rules that may call `beforeStep` on a body that never moves. */
  private readonly naming: readonly CheckedRule<B>[];
  private activeBodies?: B[];
  private centres?: Scene<B>["near"];

  constructor(
    readonly handle: Handle<B>,
    readonly rules: readonly CheckedRule<B>[],
    timestep: number,
  ) {
    this.scene = handle.adapter.islands?.survey(timestep) ?? wholeScene(handle.copy, timestep);
    this.now = handle.world.steps;
    this.naming = rules.filter((rule) => rule.beforeStep && !rule.byDefault);
  }

  activity(body: B): Activity {
    const activity = this.scene.activity(body);
    if (activity === "active") return activity;
    const { drivers } = this.handle.world;
    const acts =
      (drivers.size && drivers.has(body)) ||
      (this.naming.length && this.isCalledAtRest(body, activity));
    return acts && this.handle.membership(body) === "in" ? "active" : activity;
  }

  /** Whether a rule or a follow may make a body active that the scene takes to be still. */
  get movesStillBodies(): boolean {
    return this.handle.world.drivers.size + this.naming.length > 0;
  }

  /** Only a dynamic body's sleep stops a rule's `beforeStep`. */
  private isCalledAtRest(body: B, activity: Activity): boolean {
    if (activity === "asleep" && this.handle.adapter.live?.controls.isDynamic(body)) return false;
    return this.naming.some((rule) => rule.covers(body, false));
  }

  /** Whether a body can join a shadow at any step, because it never changes. */
  isFixed(body: B): boolean {
    return this.activity(body) === "fixed";
  }

  /** The bodies that do something even if they are left alone. */
  get active(): readonly B[] {
    this.activeBodies ??= this.scene.bodies.filter((body) => this.activity(body) === "active");
    return this.activeBodies;
  }

  /** Visits the live bodies whose centres are in a box. */
  centredIn(box: Box, visit: (body: B) => void): void {
    const { copy } = this.handle;
    this.centres ??= boxTree(this.scene.bodies, (body) => boxAround(copy.read(body), 0));
    this.centres(box, visit);
  }

  /**
   * Adds `seeds` to a set, with every movable body that touches or is joined to one of them.
   * `islandOf` gives the bodies that a recording shows one to depend on, if it is recorded.
   */
  connect(
    into: Set<B>,
    seeds: Iterable<B>,
    islandOf?: (body: B) => Iterable<B> | undefined,
  ): Set<B> {
    const { scene } = this;
    const queue: B[] = [];
    const expanded = new Set<Iterable<B>>();
    const add = (body: B) => {
      if (!into.has(body)) queue.push(body);
      into.add(body);
    };
    const visit = (body: B) => {
      if (!into.has(body) && !this.isFixed(body)) add(body);
    };
    for (const seed of seeds) add(seed);
    for (const body of queue) {
      const island = islandOf?.(body);
      if (island && !expanded.has(island)) {
        expanded.add(island);
        for (const each of island) add(each);
      }
      if (!island && scene.coupling === "contact" && this.handle.membership(body) !== "out")
        scene.near(scene.bounds(body), visit);
      scene.links(body, visit);
    }
    return into;
  }

  /**
   * Bodies that a shadow lacked, and the movable ones around them. Each restart takes in twice as wide a
   * neighbourhood, so that scattered bodies cost few of them.
   */
  widen(lacking: Iterable<B>, restarts: number, wanted: (body: B) => boolean): Set<B> {
    const bodies = new Set(lacking);
    if (!restarts || this.scene.coupling !== "contact") return bodies;
    for (const body of [...bodies]) {
      if (this.isFixed(body)) continue;
      const box = this.scene.bounds(body);
      const margin = (2 ** restarts - 1) * (box[2] - box[0] + box[3] - box[1]);
      this.scene.near(grown(box, margin), (other) => {
        if (!bodies.has(other) && !this.isFixed(other) && wanted(other)) bodies.add(other);
      });
    }
    return bodies;
  }
}
