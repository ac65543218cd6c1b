import { setTimeout } from "node:timers/promises";
import { seeded } from "../test/support/random.js";
import { fixedScenes } from "../test/support/scenes.js";
import { note } from "./measure.js";

/** The heap may differ by this share from one reading to the next without anything having leaked. */
const NOISE = 1.05;

/** The heap after 100,000 bouncing predictions, as a share of the heap after the first 5,000. */
export async function memory(engine) {
  const sim = engine.create();
  const random = seeded(1);
  fixedScenes["loose pegs"](sim, random);
  sim.crate(30, 0.4);
  const ball = sim.ball(0, 11, { added: false });
  sim.run(120);
  const heapAfter = async (count) => {
    for (let i = 0; i < count; i++) {
      sim.predictor.predict(ball, { velocity: sim.speed(random.between(-3, 3), -6), steps: 20 });
    }
    // Buffers are freed in the background, after the collection that finds them.
    globalThis.gc();
    await setTimeout(100);
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const early = await heapAfter(5000);
  const ratio = (await heapAfter(95_000)) / early;
  note(
    "heap after 100,000 predictions / after 5,000",
    ratio.toFixed(3).padStart(10),
    ratio < NOISE,
  );
}
