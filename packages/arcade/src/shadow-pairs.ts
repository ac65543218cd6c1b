import type { ShadowHost } from "truearc/adapter";
import type { Contacts } from "./contacts.js";
import { hasCallback } from "./copy.js";
import type { Doubts } from "./doubts.js";
import { instrument } from "./instrument.js";
import {
  type Body,
  bodyOf,
  isMover,
  type Pair,
  type Part,
  type Side,
  type Sprite,
  type World,
} from "./internals.js";
import { names } from "./pairs.js";
import type { ArcadeScene } from "./scene.js";
import type { Tile } from "./scenery.js";
import type { StandIns } from "./stand-ins.js";

/** With more movers than this, a pair is kept without asking whether it names one. */
const FEW_MOVERS = 8;

/** A pair as a shadow runs it. It has the shape of a collider, so that Phaser runs it in its place in the step. */
interface Replay extends Pair {
  active: true;
  update(): void;
}

/** Runs the game's colliders, and the pairs that it collides by hand, in a shadow. None of its callbacks is called. */
export class ShadowPairs {
  private host?: ShadowHost<Part>;
  private doubts?: Doubts;
  /** The game's pair that is being run. */
  private running?: Pair;
  private byHand: Replay[] = [];
  private movers: readonly Body[] = [];

  constructor(
    private readonly world: World,
    contacts: Contacts,
    private readonly standIns: StandIns,
    original: <P extends Part>(part: P) => P,
    copyOf: (body: Body) => Body,
  ) {
    const ignores = (a: Body, b: Part) => {
      const other = original(b);
      if (this.host?.ignores?.(original(a), other)) return true;
      if (!isMover(other)) this.host?.meet(other);
      this.doubts?.meet(this.running as Pair, original(a), other);
      return false;
    };
    const solvers = instrument(world, Object.getPrototypeOf(world), contacts, () => true, ignores);
    world.updateMotion = solvers.updateMotion;

    world.separate = (one, two, ...rest) => {
      const fixed = isMover(one) ? two : one;
      if (isMover(fixed as Part)) return solvers.separate(one, two, ...rest);
      if (!isMover((fixed === one ? two : one) as Part) || !world.intersects(one, two))
        return false;
      const copy = copyOf(fixed);
      const collided =
        fixed === one ? solvers.separate(copy, two, ...rest) : solvers.separate(one, copy, ...rest);
      // Phaser lets a circle that is not pushable shift a static one, which reorders the tree that is borrowed here.
      if (copy.position.x !== fixed.position.x || copy.position.y !== fixed.position.y)
        this.host?.inexact();
      return collided;
    };

    world.collideSpriteVsTilesHandler = (sprite, tiles, ...rest) => {
      if (!isMover(bodyOf(sprite) as Body)) return false;
      const quiet = tiles.some(hasCallback) ? tiles.map((tile) => standIns.quiet(tile)) : tiles;
      return solvers.collideSpriteVsTilesHandler(sprite, quiet, ...rest);
    };
  }

  open(scene: ArcadeScene, movers: readonly Body[], host: ShadowHost<Part>, doubts: Doubts): void {
    this.doubts = doubts;
    this.host = host;
    this.movers = movers;
    this.world.colliders._active = this.replays(scene.colliders);
    this.byHand = this.replays(scene.byHand);
  }

  runByHand(): void {
    for (const replay of this.byHand) replay.update();
  }

  /** Runs what the game has yet to collide in the frame under way. */
  catchUp(outstanding: readonly Pair[]): void {
    for (const replay of this.replays(outstanding)) replay.update();
  }

  close(): void {
    this.host = this.doubts = this.running = undefined;
    this.movers = this.byHand = this.world.colliders._active = [];
  }

  private replays(pairs: readonly Pair[]): Replay[] {
    const { world, standIns, movers } = this;
    const replays: Replay[] = [];
    for (const pair of pairs) {
      const { object1: first, object2: second, overlapOnly, ofTiles } = pair;
      const named = (body: Body) => names(first, body) || (!ofTiles && names(second, body));
      if (!first || (movers.length <= FEW_MOVERS && !movers.some(named))) continue;
      const object1 = standIns.side(first);
      const object2 = second && (ofTiles ? second : standIns.side(second));
      if (!object1 || (second && !object2)) continue;
      const update = () => {
        this.running = pair;
        if (!ofTiles) world.collideObjects(object1, object2, null, null, null, overlapOnly);
        else if (bodyOf(object1 as Sprite)?.enable) {
          const tiles = object2 as Side as unknown as Tile[];
          world.collideSpriteVsTilesHandler(
            object1 as Sprite,
            tiles,
            null,
            null,
            null,
            overlapOnly,
            false,
          );
        }
      };
      replays.push({ object1, object2, overlapOnly, active: true, update });
    }
    return replays;
  }
}
