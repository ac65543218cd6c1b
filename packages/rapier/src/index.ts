import type { Predictor, PredictorOptions } from "truearc";
import { bindPredictor, fail, readTimestep, reject } from "truearc/adapter";
import { rapierAdapter } from "./adapter.js";
import type { Rapier, World } from "./engine.js";

export * from "truearc";

/** A `World` of any of Rapier's 2D builds. Each has classes of its own, so the body types come from it. */
export interface RapierWorld {
  createRigidBody(description: never): { handle: number };
  createCollider(description: never): { handle: number };
}

/** A rigid body. A collider stands for its body, or for itself if it has none. */
export type RapierBody<W extends RapierWorld> =
  ReturnType<W["createRigidBody"]> | ReturnType<W["createCollider"]>;

export type RapierPredictor<W extends RapierWorld = RapierWorld> = Predictor<RapierBody<W>>;

/** The options of Rapier's `createPredictor`. `timestep` defaults to the world's own. */
export interface RapierOptions extends PredictorOptions {
  /** The module that the world was made with. */
  rapier: { version(): string; World: unknown };
}

/** The minor versions whose arithmetic and snapshots the adapter knows. */
const OLDEST = 19;
const NEWEST = 21;
const FIRST_MODERN = 20;

/** Makes a handle on a live Rapier world. Lengths are in the world's units and times in seconds. */
export function createPredictor<W extends RapierWorld>(
  world: W,
  options: RapierOptions,
): RapierPredictor<W> {
  const timestep = readTimestep(options ?? {}, "seconds", { timestep: true, rapier: true });
  const rapier = options?.rapier as Rapier | undefined;
  if (typeof rapier?.World !== "function" || !rapier.Vector2) {
    return reject(
      "rapier",
      "Rapier's 2D module, as in createPredictor(world, { rapier: RAPIER })",
      rapier,
    );
  }
  if (!(world instanceof rapier.World) || !world.bodies) {
    return reject("world", "a World made with the module given as rapier, and not freed", world);
  }
  const [major, minor] = rapier.version().split(".").map(Number);
  if (major || minor < OLDEST || minor > NEWEST) {
    fail(
      "unsupported",
      `Rapier must be version 0.${OLDEST} to 0.${NEWEST}; got ${rapier.version()}.`,
    );
  }
  const engine = { rapier, modern: minor >= FIRST_MODERN, cachesTargets: minor === FIRST_MODERN };
  return bindPredictor(
    rapierAdapter(engine, world as World, timestep),
    options,
  ) as unknown as RapierPredictor<W>;
}
