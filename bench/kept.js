// Calls that can use the work of earlier ones: the same call again, a budget that goes on, and a body in flight.
import { ballPit } from "../test/support/busy-scenes.js";
import { castle, forts, poolTable, rollingBalls } from "../test/support/levels.js";
import { withFlier } from "../test/support/random-levels.js";
import {
  baselineOf,
  inWorld,
  play,
  predictFlier,
  preview,
  setUp,
  timeEachFrame,
} from "./frames.js";
import { ANY_CALL } from "./levels.js";
import { mean, median } from "./measure.js";
import { note, report, reportAtMost, reportFrames } from "./report.js";

const FRAMES = 40;

/** How many times less than the first call a repeat has to cost, and a body in flight than the baseline. */
const REPEAT = 20;
const IN_FLIGHT = 10;

/** The frames that a budgeted path may take beyond what its cost needs. */
const SPARE_FRAMES = 3;

/** The budget is this share of the call's cost. */
const BUDGET_SHARE = 1 / 5;

function atRest(sim) {
  const scene = castle(sim);
  sim.run(300);
  return scene;
}

function besideFarBalls(sim) {
  ballPit(sim, 200, 100);
  return atRest(sim);
}

function repeat(name, build, more) {
  function run(engine) {
    if (build.world?.sleep && engine.family === "arcade")
      return note(name, "   nothing sleeps here");
    const call = (game) => preview(game, 0, more);
    const [first, ...later] = timeEachFrame(engine, build, FRAMES, call);
    report(`the same call, ${name}`, median(later), first, REPEAT);

    const budget = (BUDGET_SHARE * first) / 1000;
    const framesTaken = Array.from({ length: 3 }, () => {
      const lengths = [];
      play(setUp(engine, build), FRAMES, (game) =>
        lengths.push(preview(game, 0, { ...more, budget }).steps),
      );
      if (lengths.some((steps, frame) => steps < lengths[frame - 1])) return Infinity;
      return lengths.indexOf(180) + 1 || Infinity;
    });
    reportAtMost(
      "  frames until whole, on a fifth of its cost",
      median(framesTaken),
      1 / BUDGET_SHARE + SPARE_FRAMES,
    );
  }
  return { name: `the same call, ${name}`, run };
}

/** A ball that bounces along among rolling balls is predicted in each frame, and never launched again. */
function inFlight(name, wind) {
  function build(sim) {
    const scene = rollingBalls(sim);
    const flier = sim.ball(-60, 12, { restitution: 0.9 });
    sim.setVelocity(flier, sim.speed(8, 3));
    const force = wind && sim.forceFor(flier, wind, 0);
    return { ...scene, flier, force, play: () => force && sim.applyForce(flier, force) };
  }
  function call(game) {
    game.path = game.predictor.predict(game.flier, { forceEachStep: game.force, into: game.path });
  }
  return {
    name,
    baseline: (engine) => baselineOf(engine, build, 2 * FRAMES),
    run(engine, baseline) {
      const times = timeEachFrame(engine, build, 2 * FRAMES, call);
      // The first calls simulate everything, and make the recording bit by bit.
      const ready = times.findIndex((time) => time < times[0] / 2);
      reportFrames(name, times.slice(Math.max(ready, 0)), baseline, { target: IN_FLIGHT });
      const more = `, of ${ready} that make the recording; all ${times.length} average ${(mean(times) / baseline).toFixed(2)}`;
      reportAtMost("  the slowest call", Math.max(...times) / baseline, ANY_CALL, more);
    },
  };
}

/** The same for a shot that the game has just fired at bodies that sleep. Its first call makes the recording. */
function firedAt(name, build, world) {
  const level = inWorld({ ...world, sleep: true }, build);
  return {
    name,
    baseline: (engine) => baselineOf(engine, level, 0),
    run(engine, baseline) {
      if (engine.family === "arcade") return note(name, "   nothing sleeps here");
      const [first, ...later] = timeEachFrame(engine, withFlier(level), 2 * FRAMES, predictFlier);
      reportFrames(name, later, baseline, { target: IN_FLIGHT });
      reportAtMost("  the first call", first / baseline, ANY_CALL);
    },
  };
}

function delayed(engine) {
  const [now, later] = [0, 30].map((delay) =>
    mean(
      timeEachFrame(engine, inWorld({ sleep: false }, castle), 10, (game, frame) =>
        preview(game, frame, { delay }),
      ),
    ),
  );
  reportAtMost("a delay of 30 steps, times the plain call", later / now, 1.5);
}

export default [
  repeat("a pool break", inWorld({ gravity: [0, 0] }, poolTable)),
  repeat("48 sleeping crates", inWorld({ sleep: true }, atRest)),
  repeat("48 awake crates, approximate", inWorld({ sleep: false }, atRest), { approximate: true }),
  repeat("beside far balls, approximate", besideFarBalls, { approximate: true }),
  inFlight("a body in flight"),
  inFlight("a body in flight, forceEachStep", 1),
  firedAt("a body in flight, into sleeping forts", forts),
  firedAt("a body in flight, into a sleeping rack", poolTable, { gravity: [0, 0] }),
  { name: "delay", run: delayed },
];
