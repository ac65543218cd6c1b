import { overlap, type Reason, type ShadowHost } from "truearc/adapter";
import { hasCallback } from "../engine/copy.js";
import {
  type Body,
  bodyOf,
  isBody,
  isMover,
  type Pair,
  type Part,
  partsOf,
  type Sprite,
  type World,
} from "../engine/internals.js";
import type { Tile } from "../engine/scenery.js";
import type { Contacts } from "../world/contacts.js";
import { boxOf } from "../world/outlines.js";
import { names } from "../world/pairs.js";
import { wrapSolvers } from "../world/solvers.js";
import type { Copies } from "./copies.js";
import type { Listeners } from "./listeners.js";
import type { MoverTree } from "./mover-tree.js";
import type { StandIns } from "./stand-ins.js";

/** With more movers than this, a pair is kept without asking whether it names one. */
const FEW_MOVERS = 8;

const SHIFTS_STATIC: Reason = {
  cause: "engine",
  message:
    "A circle that is not pushable shifts a static body here, which changes the order in which Phaser finds static bodies. Leave the circle pushable, or make the other an immovable dynamic body.",
};

/** A pair as a shadow runs it. It has the shape of a collider, so that Phaser runs it in its place in the step. */
export interface Replay {
  active: true;
  update(): void;
}

/** What the colliders need of their shadow. */
export interface ColliderOwner {
  readonly world: World;
  readonly contacts: Contacts;
  readonly standIns: StandIns;
  readonly tree: MoverTree;
  readonly host: ShadowHost<Part>;
  readonly listeners: Listeners;
  /** The live static bodies that the shadow moves. */
  readonly displaced: readonly Body[];
  readonly recorder?: { met(a: Body, b: Body): void };
  original<P extends Part>(part: P): P;
  readonly copies: Copies;
}

/** Runs the game's colliders, and the pairs that it collides by hand, in a shadow. None of its callbacks is called. */
export class Colliders {
  /** The game's pair that is being run, and the live parts that it has last brought together. */
  private running!: Pair;
  private a!: Body;
  private b!: Part;
  /** True from then until their separation has been looked at. */
  private met = false;

  constructor(private readonly shadow: ColliderOwner) {
    const { world, standIns, tree, copies } = shadow;
    const ignores = (a: Body, b: Part) => this.ignores(shadow.original(a), shadow.original(b));
    const solvers = wrapSolvers(
      world,
      Object.getPrototypeOf(world),
      shadow.contacts,
      () => true,
      ignores,
    );
    world.updateMotion = solvers.updateMotion;

    world.separate = (one, two, process, context, overlapOnly) => {
      const first = this.current(one, two);
      const second = first && this.current(two, one);
      if (!first || !second) return false;
      const collided = solvers.separate(first, second, process, context, overlapOnly);
      if (this.met && !overlapOnly && (tree.sweeps || first.isCircle || second.isCircle)) {
        this.settle(first);
        this.settle(second);
      }
      this.met = false;
      return collided;
    };

    world.collideSpriteVsTilesHandler = (sprite, tiles, ...rest) => {
      const body = bodyOf(sprite) as Body;
      if (!isMover(body as Part)) return false;
      const quiet = tiles.some(hasCallback) ? tiles.map((tile) => standIns.quiet(tile)) : tiles;
      const collided = solvers.collideSpriteVsTilesHandler(sprite, quiet, ...rest);
      tree.moved(copies.heldAs(body));
      return collided;
    };

    world.emit = (event, ...values) => {
      if (event === "worldstep") return false;
      const [a, b] = partsOf(event, values);
      shadow.listeners.emitted(event, shadow.original(a), shadow.original(b));
      return false;
    };

    const { search } = world.staticTree;
    world.staticTree.search = (query) => {
      const { displaced } = shadow;
      if (!displaced.length) return search(query);
      const { minX, minY, maxX, maxY } = query;
      const meets = (body: Body) =>
        overlap(boxOf(shadow.copies.copyOf(body) as Body), [minX, minY, maxX, maxY]);
      return [
        ...search(query).filter((body) => !displaced.includes(body)),
        ...displaced.filter(meets),
      ];
    };
  }

  /** Those of the pairs that concern these movers. */
  replays(pairs: readonly Pair[], movers: readonly Body[]): Replay[] {
    const { world, standIns } = this.shadow;
    const replays: Replay[] = [];
    for (const pair of pairs) {
      const { object1: first, object2: second, overlapOnly, ofTiles } = pair;
      const named = (body: Body) => names(first, body) || (!ofTiles && names(second, body));
      if (!first || (movers.length <= FEW_MOVERS && !movers.some(named))) continue;
      const object1 = standIns.side(first);
      const object2 = second && (ofTiles ? second : standIns.side(second));
      if (!object1 || (second && !object2)) continue;
      const collided = pair.collideCallback ? this.collided : null;
      const update = () => {
        this.running = pair;
        if (!ofTiles) world.collideObjects(object1, object2, collided, null, null, overlapOnly);
        else if (bodyOf(object1 as Sprite)?.enable) {
          const tiles = object2 as unknown as Tile[];
          world.collideSpriteVsTilesHandler(
            object1 as Sprite,
            tiles,
            collided,
            null,
            null,
            overlapOnly,
            false,
          );
        }
      };
      replays.push({ active: true, update });
    }
    return replays;
  }

  private readonly collided = () => this.shadow.listeners.collided(this.running, this.a, this.b);

  /**
   * What is to be separated for a body that Phaser has found. A static one is live, and is copied when a mover
   * first reaches it. It gets no copy if a recording has it elsewhere by now.
   */
  private current(body: Body, other: Body): Body | undefined {
    const { shadow } = this;
    if (isMover(body as Part)) return body;
    if (!isMover(other as Part)) return undefined;
    const held = shadow.copies.copyOf(body);
    if (held || !shadow.world.intersects(body, other)) return held;
    if (!shadow.host.ignores?.(shadow.original(other), body)) shadow.host.meet(body);
    return shadow.copies.copyOf(body);
  }

  /** Takes note of where a separation has left a copy. */
  private settle(copy: Body): void {
    const { copies, tree, displaced, host } = this.shadow;
    const held = copies.heldAs(copy);
    if (isMover(copy as Part)) tree.moved(held);
    else if (copy.isCircle || this.a.isCircle) {
      const [now, was] = [copy.position, held.live.position];
      if ((now.x !== was.x || now.y !== was.y) && !displaced.includes(held.live))
        host.doubt(SHIFTS_STATIC);
    }
  }

  private ignores(a: Body, b: Part): boolean {
    const { host, listeners, recorder } = this.shadow;
    if (host.ignores?.(a, b)) return true;
    if (isBody(b)) recorder?.met(a, b);
    else host.meet(b);
    this.a = a;
    this.b = b;
    this.met = true;
    listeners.meet(this.running, a, b);
    return false;
  }
}
