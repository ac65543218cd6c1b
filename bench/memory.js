import { setTimeout } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";
import { ballPit, busyScenes, pegField } from "../test/support/busy-scenes.js";
import { play, preview, setUp } from "./frames.js";
import { median } from "./measure.js";
import { note, reportAtMost } from "./report.js";

/** The heap may differ by this share from one reading to the next without anything having leaked. */
const NOISE = 1.05;

/** The median leaves out the calls during which the collector ran. */
function garbage(scene) {
  const name = `garbage of a preview, ${scene}`;
  function run(engine) {
    const bytes = [];
    play(setUp(engine, busyScenes[scene]), 400, (game, frame) => {
      const before = getHeapStatistics().used_heap_size;
      preview(game, frame);
      bytes.push(getHeapStatistics().used_heap_size - before);
    });
    const kilobytes = median(bytes.slice(200).filter((each) => each > 0)) / 1000;
    note(name, `${kilobytes.toFixed(0)} kB`.padStart(10));
  }
  return { name, run };
}

async function heap() {
  // Buffers are freed in the background, after the collection that finds them.
  globalThis.gc();
  await setTimeout(100);
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** A game that previews in every frame, fires twice a second, and takes its old shots away. */
async function longGame(engine) {
  const game = setUp(engine, (sim) => {
    sim.wall(0, -1, 80, 2);
    return { shot: pegField(sim), movers: ballPit(sim, 200, 10) };
  });
  const { sim, predictor } = game;
  const fired = [];
  game.play = (frame) => {
    if (frame % 30) return;
    fired.push(sim.ball(0, 50, { added: false }));
    predictor.launch(fired.at(-1), { ...game.shot(frame), from: sim.point(20, 10) });
    if (fired.length > 2) sim.remove(fired.shift());
  };
  const heapAfter = (frames) => {
    play(game, frames, (_, frame) => preview(game, frame, { steps: 45 }));
    return heap();
  };
  const early = await heapAfter(1500);
  reportAtMost(
    "memory after 9,000 frames over after 1,500",
    (await heapAfter(7500)) / early,
    NOISE,
  );
}

export default [
  garbage("still pegs"),
  garbage("pegs, 100 far balls"),
  { name: "memory over a long game", run: longGame },
];
