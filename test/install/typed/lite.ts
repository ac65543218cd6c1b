// The install tests put each adapter's name in place of planck's.
import type { createPredictor } from "@truearc/planck/lite";

declare const predictor: ReturnType<typeof createPredictor>;

export const { predict, flight, launch, dispose } = predictor;

// @ts-expect-error Only the full entry has it.
predictor.aim;
// @ts-expect-error Only the full entry has it.
predictor.search;
// @ts-expect-error Only the full entry has it.
predictor.follow;
// @ts-expect-error Only the full entry has it.
predictor.addRule;
