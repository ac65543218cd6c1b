// Seeded problems for `search`, shared by the tests and the benchmarks. Each is made from a real
// flight, so an answer is known to exist. It gives the options of the search, and `play(shot)`,
// which launches in the real engine and says whether the outcome came about.
import { seeded } from "./random.js";

const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const polar = (sim, angle, speed) => sim.speed(speed * Math.cos(angle), speed * Math.sin(angle));
const endOf = (path) => path.at(path.steps).position;

/** Where a launch leaves a body of a new world after some steps. */
function realEnd({ sim, ball }, launch, steps, body = ball) {
  sim.predictor.launch(ball, launch);
  sim.run(steps);
  return sim.state(body);
}

/** A search for the launch that leaves the ball within `within` metres of where one real launch did. */
function endBeside(build, values, steps, within) {
  const twin = build();
  const spot = realEnd(twin, twin.vary(...values), steps);
  const world = build();
  const { sim, ball, vary } = world;
  const score = (path) => gap(endOf(path), spot) / sim.unit;
  const accept = (path) => score(path) < within;
  const options = { dimensions: values.length, vary, score, accept, steps };
  const play = (shot) => gap(realEnd(world, shot, steps), spot) < within * sim.unit;
  return { sim, ball, options, play };
}

/** Ground through heights one metre apart, as tilted boxes. */
function slabGround(sim, left, heights) {
  for (let i = 1; i < heights.length; i++) {
    const rise = heights[i] - heights[i - 1];
    const length = Math.hypot(1, rise);
    const [x, y] = [left + i - 0.5 + rise / length, heights[i] - rise / 2 - 1 / length];
    sim.wall(x, y, length, 2, { angle: Math.atan(rise) });
  }
}

/**
 * A grenade with a 4 s fuse is to end within 0.1 m of the enemy. The hills are the engine's own
 * terrain, or with `slabs` boxes. `surround(sim)` adds to the world.
 */
export function grenade(engine, seed, { slabs = false, surround = undefined } = {}) {
  const random = seeded(seed);
  const [long, short] = [random.between(0, 7), random.between(0, 7)];
  const heightAt = (x) => 1.5 * Math.sin(x / 5 + long) + 0.5 * Math.sin(x / 1.9 + short);
  function build() {
    const sim = engine.create();
    const heights = Array.from({ length: 81 }, (_, i) => heightAt(i - 25));
    if (slabs) slabGround(sim, -25, heights);
    else sim.terrain(-25, heights);
    surround?.(sim);
    const ball = sim.ball(0, 9, { added: false, restitution: 0.4, damping: 0.2 });
    const from = sim.point(0, heightAt(0) + 1.5);
    const vary = (t, u) => ({ from, velocity: polar(sim, 0.2 + 1.1 * t, 5 + 11 * u) });
    return { sim, ball, vary };
  }
  return endBeside(build, [random.between(0, 1), random.between(0, 1)], 240, 0.1);
}

export const grenadeOnSlabs = (engine, seed) => grenade(engine, seed, { slabs: true });

/** The same throw over a floor with `count` obstacles, each made by `place(sim, x, random)`. */
function grenadeAmong(engine, seed, count, place) {
  function build() {
    const random = seeded(seed + 1e6);
    const sim = engine.create();
    sim.floor();
    for (let i = 0; i < count; i++) place(sim, random.between(3, 22), random);
    const ball = sim.ball(0, 9, { added: false, restitution: 0.4, damping: 0.2 });
    const from = sim.point(0, 1.5);
    const vary = (t, u) => ({ from, velocity: polar(sim, 0.2 + 1.1 * t, 5 + 11 * u) });
    return { sim, ball, vary };
  }
  const random = seeded(seed);
  return endBeside(build, [random.between(0, 1), random.between(0, 1)], 240, 0.1);
}

export const grenadeAmongBlocks = (engine, seed) =>
  grenadeAmong(engine, seed, 6, (sim, x, { between }) =>
    sim.wall(x, between(0, 3), between(1, 3), between(0.5, 2), { angle: between(-0.7, 0.7) }),
  );

/** No constant of `search` was tuned on this one. */
export const grenadeAmongRocks = (engine, seed) =>
  grenadeAmong(engine, seed, 5, (sim, x, { between, chance }) =>
    chance(0.5)
      ? sim.peg(x, between(-0.5, 1), { radius: between(0.5, 1.5) })
      : sim.wall(x, between(0, 1.5), between(2, 5), 0.6, { angle: between(-0.5, 0.5) }),
  );

/** A putt up a hill that is seen from the side is to stop within 5 cm of the hole. */
export function hillPutt(engine, seed) {
  const random = seeded(seed);
  const [height, top] = [random.between(0.3, 1), random.between(6, 10)];
  function build() {
    const sim = engine.create();
    const heights = Array.from({ length: 51 }, (_, i) =>
      Math.max(0, height * (1 - ((i - 15 - top) / 5) ** 2)),
    );
    sim.terrain(-15, heights);
    const ball = sim.ball(0, 9, { added: false, restitution: 0, damping: 0.8 });
    const vary = (t) => ({ from: sim.point(0, 0.32), velocity: sim.speed(3 + 15 * t, 0) });
    return { sim, ball, vary };
  }
  return endBeside(build, [random.between(0, 1)], 300, 0.05);
}

/** The cue ball, struck in any direction, is to send one ball of four into a pocket. */
export function pot(engine, seed) {
  const random = seeded(seed);
  const steps = 150;
  const spots = [-6, -3, 0, 3, 6].map((x) => [x + random.between(-1, 1), random.between(-3, 3)]);
  const [cueAt, objectAt] = spots.splice(random.whole(0, 3), 2);
  function build() {
    const sim = engine.create({ gravity: [0, 0] });
    for (const side of [-1, 1]) {
      sim.wall(0, 5.5 * side, 22, 2);
      sim.wall(10 * side, 0, 2, 9);
    }
    const [ball, object] = [cueAt, objectAt, ...spots].map(([x, y]) =>
      sim.ball(x, y, { restitution: 0.9, damping: 0.6, friction: 0 }),
    );
    return { sim, ball, object };
  }

  // The pocket is where a real cut sent the ball.
  const twin = build();
  const [dx, dy] = [objectAt[0] - cueAt[0], objectAt[1] - cueAt[1]];
  const cut = Math.atan2(dy, dx) + (random.between(-0.7, 0.7) * 0.6) / Math.hypot(dx, dy);
  const stroke = { velocity: polar(twin.sim, cut, random.between(8, 13)) };
  const pocket = realEnd(twin, stroke, 90, twin.object);

  const { sim, ball, object } = build();
  const mouth = 0.2 * sim.unit;
  const nearest = (path, point) => gap(path.closestTo(point).position, point);
  const start = sim.state(object);
  const options = {
    dimensions: 2,
    vary: (t, u) => ({ velocity: polar(sim, 2 * Math.PI * t, 6 + 8 * u) }),
    also: [object],
    steps,
    // Until the ball is struck, only the second term leads anywhere.
    score: (path) =>
      nearest(path.others[0], pocket) + Math.max(0, nearest(path, start) - 0.6 * sim.unit),
    accept: (path) => nearest(path.others[0], pocket) < 0.9 * mouth,
  };
  function play(shot) {
    sim.predictor.launch(ball, shot);
    for (let step = 0; step < steps; step++) {
      sim.step();
      if (gap(sim.state(object), pocket) < mouth) return true;
    }
    return false;
  }
  return { sim, ball, options, play };
}
