// How the cost of a long path grows on Matter, where a whole level may be one compound body.
import { preview, timeFrames } from "./frames.js";
import { median } from "./measure.js";
import { reportAtMost } from "./report.js";

/** How far past proportion a cost may grow. Caches add a little. */
const SLACK = 1.5;

/** A ball that rolls past a sensor in every metre. */
const sensorRun = (count, asCompound) => (sim) => {
  const { Body, Composite } = sim.Matter;
  sim.wall(count / 2, -1, count + 20, 2, { friction: 0 });
  const parts = Array.from({ length: count }, (_, x) =>
    sim.peg(x + 1, 0.5, { sensor: true, added: !asCompound }),
  );
  if (asCompound) Composite.add(sim.world.world, Body.create({ parts, isStatic: true }));
  const shot = (frame) => ({
    from: sim.point(0, 0.35),
    velocity: sim.speed(19 + Math.sin(frame / 17), 0),
  });
  return { shot };
};

const growthRow = (name, asCompound) => ({
  name,
  run(engine) {
    const [short, long] = [600, 2400].map((count) =>
      median(
        timeFrames(engine, sensorRun(count, asCompound), 12, (game, frame) =>
          preview(game, frame, { steps: 3 * count }),
        ),
      ),
    );
    reportAtMost(`${name}, over a quarter of that`, long / short, 4 * SLACK);
  },
});

export default [
  growthRow("7,200 steps past 2,400 sensors", false),
  growthRow("7,200 steps past a compound of 2,400", true),
];
