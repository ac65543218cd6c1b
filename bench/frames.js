// How a running world is timed. A scene is as in test/support/busy-scenes.js, and its `world` has the Sim's options.
import { mean, timeOnce } from "./measure.js";

/** A baseline is the time of this many steps. */
export const STEPS = 180;

/** Microseconds spent on warming up a call, and at least on a baseline. */
const WARM_UP = 250_000;
const BASELINE = 600_000;

/** A game whose calls have taken this many microseconds is cut short. */
const LONGEST_GAME = 5_000_000;

/** A scene, in a world with these options. */
export const inWorld = (world, build) => Object.assign((sim) => build(sim), { world });

/** A world with its scene, and a ball that is not in it yet. The scene's rules are added. */
export function setUp(engine, build) {
  const sim = engine.create(build.world);
  const scene = build(sim);
  const ball = sim.ball(0, 50, { added: false });
  for (const rule of scene.rules ?? []) sim.predictor.addRule(rule);
  sim.predictor.predict(ball, { velocity: [0, 0], steps: 0, collide: false });
  return { ...scene, sim, ball, predictor: sim.predictor };
}

/** Steps a new world that has no predictor, firing the scene's shot by hand. Gives the time of 180 steps. */
function stepPlainly(engine, build, steps) {
  const sim = engine.create(build.world);
  const { shot, play, listen } = build(sim);
  const ball = sim.ball(0, 50);
  listen?.();
  const total = timeOnce(() => {
    for (let frame = 0; frame < steps; frame++) {
      if (frame % STEPS === 0) {
        sim.move(ball, shot(frame).from);
        sim.setVelocity(ball, shot(frame).velocity);
      }
      play?.(frame);
      sim.stepEngine();
    }
  });
  sim.world?.free?.();
  return (total * STEPS) / steps;
}

/**
 * The time of 180 warm steps of a scene, over the steps that the previews of `frames` frames cover.
 * Call it before the process has predicted.
 */
export function baselineOf(engine, build, frames = STEPS) {
  const steps = frames + STEPS;
  const times = [];
  // An engine's code can take whole games to settle. The quickest game flatters truearc least.
  for (let spent = 0; spent < BASELINE || (times.length < 4 && spent < LONGEST_GAME); ) {
    times.push(stepPlainly(engine, build, steps));
    spent += (times.at(-1) * steps) / STEPS;
  }
  return Math.min(...times);
}

/** Plays a game, and times the call that it makes in each frame. */
export function play(game, frames, call, limit = Infinity, clock = timeOnce) {
  const times = [];
  for (let frame = 0, spent = 0; frame < frames && spent < limit; frame++) {
    game.play?.(frame);
    game.sim.stepEngine();
    times.push(clock(() => call(game, frame)));
    spent += times[frame];
  }
  return times;
}

/** The same in a new world, which is then freed. Rapier's steps are several times slower while its memory has to grow. */
function playAnew(engine, build, ...how) {
  const game = setUp(engine, build);
  const times = play(game, ...how);
  game.predictor.dispose();
  game.sim.world?.free?.();
  return times;
}

let cold = true;

/** The times of a call in each frame of a new world, the first included, once the code is warm. */
export function timeFrames(engine, build, frames, call, clock) {
  // The core itself is cold in a process's first row.
  for (let left = cold ? 4 * WARM_UP : WARM_UP, games = 0; left > 0 && games < 8; games++) {
    left -= timeOnce(() => playAnew(engine, build, frames, call, left));
  }
  cold = false;
  return playAnew(engine, build, frames, call, LONGEST_GAME, clock);
}

/** The same for the middle one of three games. Like the baseline, it needs whole games to settle. */
export function timeGames(engine, build, frames, call, clock) {
  const games = Array.from({ length: 3 }, () => timeFrames(engine, build, frames, call, clock));
  return games.sort((a, b) => mean(a) - mean(b))[1];
}

/** Each frame's least time in three games. A game's calls are the same each time, so that leaves out just the collections. */
export function timeEachFrame(engine, build, frames, call) {
  const games = Array.from({ length: 3 }, () => timeFrames(engine, build, frames, call));
  const played = Math.min(...games.map((times) => times.length));
  return games[0]
    .slice(0, played)
    .map((_, frame) => Math.min(...games.map((times) => times[frame])));
}

/** The usual call: a preview of that frame's shot, into the last frame's path. */
export function preview(game, frame, more) {
  game.path = game.predictor.predict(game.ball, { ...game.shot(frame), ...more, into: game.path });
  return game.path;
}

/** The path of a body that the game has already fired, from `withFlier`. */
export function predictFlier(game) {
  game.path = game.predictor.predict(game.flier, { into: game.path });
}
