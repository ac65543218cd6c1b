import type Phaser from "phaser";
import type { Predictor, PredictorOptions, Vec } from "truearc";
import { bindPredictor, readTimestep, reject } from "truearc/adapter";
import { arcadeAdapter } from "./adapter.js";
import {
  bodyOf,
  isGroup,
  isLayer,
  type Member,
  type Pair,
  type Side,
  type World,
} from "./internals.js";
import { observerOf } from "./observer.js";
import { checkVersion } from "./version.js";
import type { Systems } from "./wrap.js";

export * from "truearc";

declare global {
  // Phaser 4's typings ask for its own Vector2 class here, though these calls read only x and y.
  namespace Phaser.GameObjects {
    interface Graphics {
      strokePoints(
        points: Vec[],
        closeShape?: boolean,
        closePath?: boolean,
        endIndex?: number,
      ): this;
      fillPoints(points: Vec[], closeShape?: boolean, closePath?: boolean, endIndex?: number): this;
    }
  }
}

/** Whatever a body can hit: another body, a tile, or the bounds that hold it, such as `physics.world.bounds`. */
export type ArcadeBody =
  | Phaser.Physics.Arcade.Body
  | Phaser.Physics.Arcade.StaticBody
  | Phaser.Tilemaps.Tile
  | Phaser.Geom.Rectangle;

/** A handle on an Arcade world. It takes a game object wherever it takes a body. */
export type ArcadePredictor = Predictor<ArcadeBody, ArcadeBody | Phaser.GameObjects.GameObject>;

type Collidable = Phaser.Types.Physics.Arcade.ArcadeColliderType;

/** The first two arguments of `physics.collide` or `physics.overlap`. */
export type ArcadePair = readonly [Collidable, Collidable?];

/** The options of Arcade's `createPredictor`. All but `timestep` tell of the scene, so every handle on it shares them. */
export interface ArcadeOptions extends PredictorOptions {
  /**
   * The pairs that the scene's `update` passes to `physics.collide`, in that order. The list is read on every
   * call. Without it they are known from the first frame after the handle was made.
   */
  collide?: readonly ArcadePair[];
  /** The same for `physics.overlap`. */
  overlap?: readonly ArcadePair[];
  /**
   * Makes a frame that takes several steps hand each to the sprites, as separate frames would. The game then runs
   * the same at any frame rate, so that paths are exact at any. Default false.
   */
  syncEachStep?: boolean;
}

function isSide(value: unknown): value is Side {
  if (Array.isArray(value)) return value.every(isSide);
  if (typeof value !== "object" || !value) return false;
  return isGroup(value) || isLayer(value) || "body" in value || !!bodyOf(value as Member);
}

function readPairs(name: "collide" | "overlap", list: readonly unknown[] = []): Pair[] {
  if (!Array.isArray(list)) reject(name, "a list of pairs", list);
  return list.map((pair, i) => {
    const [object1, object2] = Array.isArray(pair) && pair.length <= 2 ? pair : [];
    if (!isSide(object1) || (object2 !== undefined && !isSide(object2)))
      reject(`${name}[${i}]`, "a pair such as [player, walls]", pair);
    return { object1, object2, overlapOnly: name === "overlap" };
  });
}

/**
 * Makes a handle on the Arcade world of a Phaser 3.90 or 4 scene. A position is `body.center`, in px. Velocities
 * are in px per second, angles in radians, and spin in degrees per second, as `setAngularVelocity` takes it.
 */
export function createPredictor(scene: Phaser.Scene, options: ArcadeOptions = {}): ArcadePredictor {
  const keys = { timestep: true, collide: true, overlap: true, syncEachStep: true } as const;
  const timestep = readTimestep(options, "seconds", keys);
  const { collide, overlap, syncEachStep } = options;
  const world = scene?.physics?.world as unknown as World | undefined;
  if (!world?.staticTree)
    return reject("scene", "a running Phaser scene with Arcade physics", scene);
  checkVersion(world);
  if (syncEachStep !== undefined && typeof syncEachStep !== "boolean")
    reject("syncEachStep", "true or false", syncEachStep);
  const named = () => [...readPairs("collide", collide), ...readPairs("overlap", overlap)];
  named();

  const observer = observerOf(world, scene.sys as unknown as Systems);
  if (collide || overlap) observer.hand.named = named;
  observer.syncEachStep = syncEachStep ?? observer.syncEachStep;
  return bindPredictor(arcadeAdapter(observer, timestep), options) as unknown as ArcadePredictor;
}
