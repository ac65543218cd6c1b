import type { LitePredictor } from "truearc";
import { bindLitePredictor } from "truearc/adapter";
import { connect, type RapierBody, type RapierOptions, type RapierWorld } from "./connect.js";

export * from "truearc";
export type { RapierBody, RapierOptions, RapierWorld };

export type RapierPredictor<W extends RapierWorld = RapierWorld> = LitePredictor<RapierBody<W>>;

/** Makes a predictor that has only `predict`, `flight`, `launch` and `dispose`, for a live Rapier world. */
export function createPredictor<W extends RapierWorld>(
  world: W,
  options: RapierOptions<W>,
): RapierPredictor<W> {
  return bindLitePredictor(connect(world, options), options, "@truearc/rapier");
}
