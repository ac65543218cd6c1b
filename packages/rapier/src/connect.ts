// What the full and the lite entry share: the public types, and the checks of what `createPredictor` is given.
import type { PredictorOptions } from "truearc";
import { type Adapter, readTimestep, reject } from "truearc/adapter";
import { type FullParts, rapierAdapter } from "./adapter.js";
import type { Rapier, World } from "./engine/internals.js";
import { buildOf } from "./engine/version.js";

/** A `World` of any of Rapier's 2D builds. Each has classes of its own, so the body types come from it. */
export interface RapierWorld {
  createRigidBody(description: never): { handle: number };
  createCollider(description: never): { handle: number };
}

/** A rigid body. A collider stands for its body, or for itself if it has none. */
export type RapierBody<W extends RapierWorld> =
  ReturnType<W["createRigidBody"]> | ReturnType<W["createCollider"]>;

/** The options of Rapier's `createPredictor`. `timestep` defaults to the world's own. */
export interface RapierOptions<W extends RapierWorld = RapierWorld>
  extends PredictorOptions<RapierBody<W>> {
  /** The module that the world was made with. */
  rapier: { version(): string; World: unknown };
}

export function connect<W extends RapierWorld>(
  world: W,
  options: RapierOptions<W>,
  full?: FullParts,
): Adapter<RapierBody<W>> {
  const timestep = readTimestep(options ?? {}, "seconds", { rapier: true });
  const rapier = options?.rapier as Rapier | undefined;
  if (typeof rapier?.World !== "function" || !rapier.Vector2) {
    return reject(
      "rapier",
      "Rapier's 2D module, as in createPredictor(world, { rapier: RAPIER })",
      rapier,
    );
  }
  if (!(world instanceof rapier.World) || !world.bodies)
    return reject("world", "a World made with the module given as rapier, and not freed", world);
  return rapierAdapter(buildOf(rapier), world as World, timestep, full) as Adapter<never>;
}
