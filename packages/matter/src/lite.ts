import type { LitePredictor } from "truearc";
import { bindLitePredictor } from "truearc/adapter";
import { matterAdapter } from "./adapter.js";
import { connect, type MatterEngine, type MatterOptions } from "./connect.js";

export * from "truearc";
export type { MatterEngine, MatterOptions } from "./connect.js";

/** What `createPredictor` gives. For typed bodies, write `MatterPredictor<Matter.Body>`. */
export type MatterPredictor<B = unknown> = LitePredictor<B>;

/** Makes a small predictor for a live Matter Engine, with `predict`, `flight`, `launch` and `dispose`. */
export function createPredictor<B = unknown>(
  engine: MatterEngine<B>,
  options: MatterOptions<B> = {},
): LitePredictor<B> {
  const adapter = matterAdapter(connect(engine, options), options);
  const predictor = bindLitePredictor(adapter, options as MatterOptions, "@truearc/matter");
  return predictor as unknown as LitePredictor<B>;
}
