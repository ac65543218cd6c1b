import type Phaser from "phaser";
import type { PredictorOptions, Vec } from "truearc";
import { type Adapter, fail, readTimestep, reject } from "truearc/adapter";
import { arcadeAdapter, type RecordingParts } from "./adapter.js";
import {
  bodyOf,
  type Collidable,
  isGroup,
  isLayer,
  type Pair,
  type Side,
  type World,
} from "./engine/internals.js";
import { hookOf } from "./live/hook.js";
import type { Systems } from "./live/wrap.js";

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

/** A tile or the bounds belong to no game object. */
type Ownerless<T> = T & { gameObject?: undefined };

/** Whatever a body can hit: another body, a tile, or the bounds that hold it, such as `physics.world.bounds`. */
export type ArcadeBody =
  | Phaser.Physics.Arcade.Body
  | Phaser.Physics.Arcade.StaticBody
  | Ownerless<Phaser.Tilemaps.Tile>
  | Ownerless<Phaser.Geom.Rectangle>;

/** What may be passed for a body. */
export type ArcadeInput = ArcadeBody | Phaser.GameObjects.GameObject;

type ColliderSide = Phaser.Types.Physics.Arcade.ArcadeColliderType;

/** The first two arguments of `physics.collide` or `physics.overlap`. */
export type ArcadePair = readonly [ColliderSide, ColliderSide?];

/** The options of Arcade's `createPredictor`. Those below tell of the scene, so every predictor on it shares them. */
export interface ArcadeOptions extends PredictorOptions<ArcadeBody> {
  /**
   * The pairs that the scene's `update` passes to `physics.collide`, in that order. The list is read on every
   * call. Without it they are known from the first frame after the predictor was made.
   */
  collide?: readonly ArcadePair[];
  /** The same for `physics.overlap`. */
  overlap?: readonly ArcadePair[];
  /**
   * Makes a frame that takes several steps hand each to the sprites, as separate frames would. The game then runs
   * the same at any frame rate, so that paths are exact at any. Default true.
   */
  syncEachStep?: boolean;
}

/** The Arcade world of a scene. Phaser before 3.60 has other bodies and another step, and is refused. */
function readWorld(scene: Phaser.Scene | undefined): World {
  const world = scene?.physics?.world as World | undefined;
  if (!world?.staticTree) reject("scene", "a running Phaser scene with Arcade physics", scene);
  if (!world.tileFilterOptions) fail("unsupported", "truearc does not support Arcade before 3.60.");
  return world;
}

function isSide(value: unknown): value is Side {
  if (Array.isArray(value)) return value.every(isSide);
  if (typeof value !== "object" || !value) return false;
  return isGroup(value) || isLayer(value) || "body" in value || !!bodyOf(value as Collidable);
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

/** Checks what `createPredictor` was given, and makes the adapter for it. */
export function connect(
  scene: Phaser.Scene,
  options: ArcadeOptions,
  recording?: RecordingParts,
): Adapter<ArcadeBody> {
  const timestep = readTimestep(options, "seconds", {
    collide: true,
    overlap: true,
    syncEachStep: true,
  });
  const { collide, overlap, syncEachStep } = options;
  const world = readWorld(scene);
  if (syncEachStep !== undefined && typeof syncEachStep !== "boolean")
    reject("syncEachStep", "true or false", syncEachStep);
  const named = () => [...readPairs("collide", collide), ...readPairs("overlap", overlap)];
  named();

  const hook = hookOf(world, scene.sys as unknown as Systems);
  if (collide || overlap) hook.hand.named = named;
  hook.syncEachStep = syncEachStep ?? hook.syncEachStep;
  // The adapter's own type for a body shows the fields that Phaser's hides.
  return arcadeAdapter(hook, timestep, recording) as unknown as Adapter<ArcadeBody>;
}
