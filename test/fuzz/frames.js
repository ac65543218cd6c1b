// Random games that ask the same few things in frame after frame, so that runs are kept, resumed and dropped.
import { expect } from "vitest";
import { seeded } from "../support/random.js";
import { Level } from "./level.js";
import { randomRule } from "./rules.js";

/** In milliseconds. The small ones cut most runs short. */
const BUDGETS = [undefined, undefined, undefined, 1, 4];

export function playFrames(engine, seed, frames, tally) {
  const random = seeded(seed);
  const level = new Level(engine, random);
  const { sim } = level;
  const game = { strength: 2, ball: sim.ball(0, 10, { added: random.chance(0.3) }) };
  const open = () => sim.createPredictor({ timestep: sim.timestep, onDrift: false });
  const history = [];
  // The level's own predictor holds its rules and follows, and outlasts this one.
  sim.predictor.predict(game.ball, { velocity: [0, 0], steps: 1 });
  let predictor = open();

  function question() {
    const budget = random.pick(BUDGETS);
    const gust = () => sim.forceFor(game.ball, game.strength, 0);
    return {
      from: sim.point(random.between(-5, 5), random.between(4, 9)),
      velocity: level.velocity(8),
      steps: random.whole(40, 110),
      ...(budget && { budget, approximate: random.chance(0.3) }),
      ...(random.chance(0.25) && { delay: random.whole(1, 25) }),
      ...(random.chance(0.15) && { forceEachStep: gust }),
      ...(random.chance(0.15) && {
        until: ({ position }) => position.y < game.strength * sim.unit,
      }),
      ...(random.chance(0.3) && { into: predictor.predict(game.ball, { from: [0, 0], steps: 1 }) }),
    };
  }

  function expectSame(path, xy, steps, what) {
    const differs = xy.slice(0, 2 * steps + 2).findIndex((each, i) => each !== path.xy[i]);
    const label = `seed ${seed}: the first step that differs from ${what}, after ${history.slice(-8).join(", ")}`;
    expect(differs >> 1, label).toBe(-1);
    tally.comparedSteps += steps;
  }

  /** A new predictor that copies the whole world has nothing kept. */
  function check(path, { budget: _, approximate: __, into: ___, ...options }) {
    const fresh = open();
    const whole = fresh.predict(game.ball, { ...options, prune: false });
    fresh.dispose();
    expectSame(path, whole.xy, Math.min(path.exactSteps, whole.exactSteps), "a new predictor's");
    if (path.endedBy !== "budget" && !path.doubts.length && !whole.doubts.length)
      expect([path.steps, path.hits.length]).toEqual([whole.steps, whole.hits.length]);
  }

  function fly(path, options) {
    const { ball } = game;
    predictor.launch(ball, options);
    level.run(options.delay ?? 0);
    const xy = [path.xy[0], path.xy[1]];
    for (let step = 0; step < path.exactSteps; step++) {
      level.run(1);
      if (!sim.bodies().includes(ball)) break;
      xy.push(sim.state(ball).x, sim.state(ball).y);
    }
    expectSame(path, xy, xy.length / 2 - 1, "the flight");
  }

  const events = {
    step: () => level.run(1),
    "several steps": () => level.run(random.whole(2, 30)),
    change: () => history.push(level.change()),
    strength: () => Object.assign(game, { strength: random.between(-3, 3) }),
    rule() {
      const { name, rule } = randomRule(level, game);
      if (random.chance(0.4)) {
        history.push(name);
        sim.predictor.addRule(rule);
      }
    },
    "another question": () => questions.splice(random.whole(0, 2), 1, question()),
    dispose() {
      predictor.dispose();
      predictor = open();
    },
  };

  level.run(random.pick([1, 200, 600]));
  const questions = [question(), question(), question()];
  let asked = 0;
  for (let frame = 0; frame < frames; frame++) {
    if (random.chance(0.5)) {
      const name = random.pick(["step", "step", "change", ...Object.keys(events)]);
      history.push(name);
      events[name]();
    }
    if (random.chance(0.3)) asked = random.whole(0, 2);
    const options = questions[asked];
    history.push(`question ${asked} (${Object.keys(options).slice(3)})`);
    const path = predictor.predict(game.ball, options);
    tally.calls++;
    tally.cutShort += path.endedBy === "budget";
    if (!options.forceEachStep && random.chance(0.08)) fly(path, options);
    else if (random.chance(0.6)) check(path, options);
  }
  predictor.dispose();
  sim.predictor.dispose();
}
