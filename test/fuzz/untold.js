// Random games whose own code steers bodies and answers contacts, unknown to truearc.
import { expect } from "vitest";
import { zigzag } from "../support/habit-games.js";
import { seeded } from "../support/random.js";
import { Level } from "./level.js";
import { follow } from "./tally.js";

/** A block that the game places at an offset, in metres, from where it started. */
function block(level, offsetAt) {
  const { sim, random } = level;
  const [x, y] = level.place(1, 7);
  const body = sim.add({ size: [2, 0.5], x, y, type: random.pick(["static", "kinematic"]) });
  const rise = random.pick([0, 0, 0.3]);
  return (frame) => sim.move(body, sim.point(x + offsetAt(frame), y + rise * offsetAt(frame)));
}

/** A crate that only this habit edits. */
function crate(level, act) {
  const body = level.sim.crate(...level.place(), { damping: 1 });
  return (frame) => act(body, level.sim.state(body), frame);
}

/** Each gives the game's code for one frame. */
const habits = {
  glide(level) {
    const pace = level.random.between(-0.02, 0.02);
    return block(level, (frame) => pace * frame);
  },
  patrol(level) {
    const lap = level.random.whole(40, 160);
    return block(level, (frame) => 4 * zigzag(frame / lap));
  },
  sway(level) {
    const slowness = level.random.between(8, 30);
    return block(level, (frame) => 2 * Math.sin(frame / slowness));
  },
  runner(level) {
    const { x } = level.velocity(2);
    return crate(level, (body, { vy }) => level.sim.setVelocity(body, { x, y: vy }));
  },
  player(level) {
    let x = 0;
    return crate(level, (body, { vy }, frame) => {
      if (frame % 20 === 0) ({ x } = level.velocity(3));
      level.sim.setVelocity(body, { x, y: vy });
    });
  },
  wind({ sim, random }, ball) {
    const force = sim.forceFor(ball, random.between(-3, 3), 0);
    return () => sim.applyForce(ball, force);
  },
  "a speed limit":
    ({ sim }, ball) =>
    () => {
      const { vx, vy } = sim.state(ball);
      const cut = (3 * sim.speedUnit) / Math.hypot(vx, vy);
      if (cut < 1) sim.setVelocity(ball, { x: cut * vx, y: cut * vy });
    },
  "changing gravity":
    ({ sim }) =>
    (frame) =>
      sim.setGravity(0, -10 + Math.sin(frame / 50)),
};

/** What a contact listener does: at once, and after the step. */
const listeners = {
  none: undefined,
  sound: {},
  kick: { now: (level, ball) => level.sim.setVelocity(ball, level.sim.speed(1, 6)) },
  "a kick that is put off": {
    later: (level, ball) => level.sim.setVelocity(ball, level.sim.speed(-1, 6)),
  },
  "a removal that is put off": {
    later: (level, _, other) => level.fixed.indexOf(other) > 2 && level.remove(other),
  },
};

/** On Arcade, `onBegin` also tells of contacts for which Phaser runs no callback, as some of a circle with a corner. */
function listen(engine, sim, listener) {
  if (engine.family !== "arcade") return sim.onBegin(listener);
  for (const collider of sim.colliders)
    collider.collideCallback = (a, b) => listener(a.body, b.body);
}

/** Frames before the first shot. By the first of these, each habit has shown whether it turns round. */
const WARM_UPS = [90, 140, 300];

export function playUntold(engine, seed, flights, tally) {
  const random = seeded(seed);
  const level = new Level(engine, random);
  const { sim } = level;
  const ball = sim.ball(0, 10);
  const usual = Object.keys(habits).slice(0, -3);
  const names = Array.from({ length: random.whole(0, 3) }, () => random.pick(usual));
  if (random.chance(0.2)) names.push(random.pick(["wind", "a speed limit", "changing gravity"]));
  const updates = names.map((name) => habits[name](level, ball));

  const listening = random.pick(["none", "none", "sound", ...Object.keys(listeners)]);
  const listener = listeners[listening];
  let struck = [];
  if (listener) {
    listen(engine, sim, (a, b) => {
      if (a !== ball && b !== ball) return;
      struck.push(a === ball ? b : a);
      listener.now?.(level, ball);
    });
  }
  const predictor = sim.createPredictor({
    timestep: sim.timestep,
    trustListeners: listening === "sound",
    onDrift: () => tally.drifts++,
  });

  const stepsPerFrame = random.pick([1, 1, 2]);
  let steps = 0;
  let updated = -1;
  function update() {
    if (steps % stepsPerFrame || updated === steps) return;
    updated = steps;
    for (const each of updates) each(steps / stepsPerFrame);
  }
  function step() {
    update();
    steps++;
    level.run(1);
    for (const other of struck) listener.later?.(level, ball, other);
    struck = [];
  }

  for (let i = stepsPerFrame * random.pick(WARM_UPS); i; i--) step();
  // What the game does to a shot shows only once one has flown.
  if (names.includes("a speed limit")) {
    predictor.launch(ball, { from: sim.point(0, 12), velocity: sim.speed(5, 5) });
    for (let i = 0; i < 20; i++) step();
  }
  for (let flight = 0; flight < flights; flight++) {
    // The call comes before or after the game's own code for that frame.
    if (random.chance(0.5)) update();
    const launch = {
      from: sim.point(random.between(-5, 5), random.between(4, 12)),
      velocity: level.velocity(8),
      steps: random.whole(40, 110),
    };
    const path = predictor.predict(ball, launch);
    const label = `seed ${seed}, flight ${flight}, with ${[...names, listening].join(", ")}`;
    if (!names.length && !listener?.now && !listener?.later)
      expect(path.doubts.filter(({ cause }) => cause !== "engine").length, label).toBe(0);
    predictor.launch(ball, launch);
    follow(path, tally, label, sim.unit, () => {
      step();
      return sim.state(ball);
    });
  }
  predictor.dispose();
}
