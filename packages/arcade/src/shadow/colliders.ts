import { overlap, type Reason, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  bodyOf,
  DYNAMIC,
  type Group,
  hasCallback,
  isBody,
  isMover,
  type Pair,
  type Part,
  type Query,
  type Side,
  type Sprite,
  type World,
} from "../engine/internals.js";
import type { Contacts } from "../world/contacts.js";
import { heldAs, muted, original } from "../world/held.js";
import { boxOf } from "../world/outlines.js";
import { names, secondOf } from "../world/pairs.js";
import { type Gate, Solvers } from "../world/solvers.js";
import type { Copies } from "./copies.js";
import type { Listeners } from "./listeners.js";
import type { MoverTree } from "./mover-tree.js";
import type { StandIns } from "./stand-ins.js";

/** With more movers than this, a pair is kept without asking whether it names one. */
const FEW_MOVERS = 8;

/** That changes the order in which Phaser finds static bodies. */
const SHIFTS_STATIC: Reason = {
  cause: "engine",
  message:
    "A circle that is not pushable shifts a static body here. Leave the circle pushable, or make the other an immovable dynamic body.",
};

/** One of the game's pairs, with the stand-ins for its sides. */
export type Replay = [pair: Pair, object1: Side, object2: Side | undefined];

/** What the colliders need of their shadow. */
interface Owner {
  readonly world: World;
  readonly contacts: Contacts;
  readonly copies: Copies;
  readonly standIns: StandIns;
  readonly tree: MoverTree;
  readonly host: ShadowHost<Part>;
  readonly listeners: Listeners;
  readonly recorder?: { met(a: Body, b: Body): void };
}

/** Runs the game's colliders, and the pairs that it collides by hand, in a shadow. None of its callbacks is called. */
export class Colliders implements Gate {
  private running: Pair = undefined as never;

  constructor(private readonly shadow: Owner) {
    const { world, contacts, tree, copies } = shadow;
    const phasers: World = Object.getPrototypeOf(world);
    const solvers = new Solvers(world, phasers, contacts, this);

    world.updateMotion = (body, delta) => {
      phasers.updateMotion.call(world, body, delta);
      if (body.collideWorldBounds && heldAs(body).heeded) solvers.checkBounds(body, delta);
    };

    world.separate = (one, two, _process, _context, overlapOnly) => {
      const first = isMover(one) ? one : this.reach(one, two);
      const second = isMover(two) ? two : this.reach(two, one);
      if (!first || !second || !world.intersects(first, second)) return false;
      const collided = this.matters(first, second)
        ? solvers.separate(first, second, null, null, overlapOnly)
        : phasers.separate.call(world, first, second, null, null, overlapOnly);
      this.settle(first, second);
      this.settle(second, first);
      return collided;
    };

    world.collideSpriteVsTilesHandler = (sprite, tiles, ...rest) => {
      const body = bodyOf(sprite) as Body;
      if (!isMover(body)) return false;
      const quiet = tiles.map((tile) => (hasCallback(tile) ? muted(tile) : tile));
      const collided = solvers.collideTiles(sprite, quiet, ...rest);
      tree.moved(body);
      return collided;
    };

    world.emit = (event) => {
      if (event !== "worldstep" && contacts.a)
        shadow.listeners.emitted(event, original(contacts.a), original(contacts.b));
      return false;
    };

    const { search } = world.staticTree;
    world.staticTree.search = (query) =>
      copies.displaced.length ? this.withDisplaced(search(query), query) : search(query);
  }

  /** Those of the pairs that concern the shadow's movers. */
  replays(pairs: readonly Pair[]): Replay[] {
    const { standIns, copies } = this.shadow;
    const { movers } = copies;
    return pairs.flatMap((pair): Replay[] => {
      const { object1: first, object2: second } = pair;
      const named = (body: Body) => names(first, body) || names(second, body);
      if (!first || (movers.length <= FEW_MOVERS && !movers.some(named))) return [];
      // A lone mover meets nothing in its own group.
      const inward = first === secondOf(pair) && (first as Group).physicsType === DYNAMIC;
      if (inward && movers.length === 1) return [];
      const object1 = standIns.side(first);
      const object2 = second && standIns.side(second);
      return object1 && (object2 || !second) ? [[pair, object1, object2]] : [];
    });
  }

  run(replays: readonly Replay[]): void {
    const { world } = this.shadow;
    for (let i = 0; i < replays.length; i++) {
      const [pair, object1, object2] = replays[i];
      const { tiles, overlapOnly } = pair;
      const collided = pair.collideCallback && this.collided;
      const sprite = object1 as Sprite;
      this.running = pair;
      if (!tiles) world.collideObjects(object1, object2, collided, null, null, overlapOnly);
      else if (bodyOf(sprite)?.enable)
        world.collideSpriteVsTilesHandler(sprite, tiles, collided, null, null, overlapOnly, false);
    }
  }

  admits(copy: Body, other: Part): boolean {
    const { host, listeners, recorder } = this.shadow;
    const a = heldAs(copy).live;
    const b = original(other);
    if (host.ignores?.(a, b)) return false;
    if (!isBody(b)) host.meet(b);
    else {
      const { doubt } = heldAs(other as Body);
      if (doubt) host.doubt(doubt, a);
      if (host.stillOnly) recorder?.met(a, b);
    }
    listeners.meet(this.running, a, b);
    return true;
  }

  /** Keeping a contact costs as much as solving it, so in a pile most are left to Phaser alone. */
  private matters(one: Body, two: Body): boolean {
    const { collideCallback, processCallback } = this.running;
    const first = heldAs(one);
    const second = heldAs(two);
    if (first.heeded || second.heeded || collideCallback || processCallback) return true;
    return first.stirred !== second.stirred && isMover(one) && isMover(two);
  }

  private readonly collided = () => {
    const { listeners, contacts } = this.shadow;
    listeners.collided(this.running, original(contacts.a), original(contacts.b));
  };

  /**
   * What is to be separated for a static body that Phaser has found. That is live, and is copied when a mover
   * first reaches it. It gets no copy if a recording has it elsewhere by now.
   */
  private reach(body: Body, other: Body): Body | undefined {
    const { copies, world, host } = this.shadow;
    if (!isMover(other)) return undefined;
    const copy = copies.of(body);
    if (copy || !world.intersects(body, other)) return copy;
    if (!host.ignores?.(original(other), body)) host.meet(body);
    return copies.of(body);
  }

  /** Takes note of where a separation has left a copy. */
  private settle(copy: Body, other: Body): void {
    const { copies, tree, host } = this.shadow;
    if (isMover(copy)) tree.moved(copy);
    else if (copy.isCircle || other.isCircle) {
      const { live } = heldAs(copy);
      if (!copy.position.equals(live.position) && !copies.displaced.includes(live))
        host.doubt(SHIFTS_STATIC);
    }
  }

  /** Corrects what the live tree has `found` for the static bodies that the shadow has moved. */
  private withDisplaced(found: Body[], { minX, minY, maxX, maxY }: Query): Body[] {
    const { copies } = this.shadow;
    const { displaced } = copies;
    const meets = (body: Body) => overlap(boxOf(copies.of(body) as Body), [minX, minY, maxX, maxY]);
    return [...found.filter((body) => !displaced.includes(body)), ...displaced.filter(meets)];
  }
}
