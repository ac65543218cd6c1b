import type { LitePredictor, PredictorOptions } from "truearc";
import { bindLitePredictor } from "truearc/adapter";
import { matterAdapter } from "./adapter.js";
import { connectPhaser, type HasBody, type MatterScene } from "./connect-phaser.js";

export * from "truearc";
export type { HasBody, MatterScene } from "./connect-phaser.js";

/** What `createPredictor` gives. For typed bodies, write `PhaserPredictor<MatterJS.BodyType>`. */
export type PhaserPredictor<B = unknown> = LitePredictor<B, B | HasBody>;

/** Makes a small predictor for the Matter world of a Phaser scene, with `predict`, `flight`, `launch` and `dispose`. */
export function createPredictor<B = unknown>(
  scene: MatterScene<B>,
  options: PredictorOptions<B> = {},
): PhaserPredictor<B> {
  const adapter = matterAdapter(connectPhaser(scene, options), options);
  const full = "@truearc/matter/phaser";
  return bindLitePredictor(
    adapter,
    options as PredictorOptions,
    full,
  ) as unknown as PhaserPredictor<B>;
}
