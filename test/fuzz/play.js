import { expect } from "vitest";
import { seeded } from "../support/random.js";
import { Level } from "./level.js";
import { randomRule } from "./rules.js";

/**
 * Plays one random game with one predictor. Between flights the game changes its world and previews shots.
 * Each flight, and each prediction made during it, is held against what then happens.
 */
export function play(engine, seed, flights) {
  const random = seeded(seed);
  const level = new Level(engine, random);
  const { sim } = level;
  const { predictor } = sim;
  const shape = random.pick([{}, {}, { size: [0.5, 0.4] }, { compound: true }]);
  const game = { strength: 2, ball: sim.ball(0, 10, { ...shape, added: random.chance(0.7) }) };
  const tally = { flights: 0, steps: 0, exactSteps: 0, excusedSteps: 0, suspectSteps: 0, hits: 0 };
  const history = [];
  const added = [];
  const ruled = random.chance(0.6);
  sim.onBegin((a, b) => level.began.push([a, b]));

  const present = (body) => sim.bodies().includes(body);
  const label = (what) =>
    `seed ${seed}, flight ${tally.flights}: ${what}, after ${history.slice(-8).join(", ")}`;
  const launch = () => ({
    ...(random.chance(0.7) && { from: sim.point(random.between(-5, 5), random.between(4, 12)) }),
    velocity: level.velocity(random.pick([5, 14])),
    steps: random.whole(30, 130),
  });

  /** Edits that happen to repeat, or to follow a hit, look just like a habit or a listener's work. */
  const isSuspect = ({ cause, body } = {}) =>
    cause === "steered" ? level.edits.get(body) > 1 : cause === "listener" && level.editedAfterHit;

  function change() {
    if (!ruled || random.chance(0.7)) history.push(level.change());
    else if (random.chance(0.4)) {
      game.strength = random.between(-3, 3);
      history.push("strength");
    } else if (added.length > 2) {
      added.shift()();
      history.push("remove a rule");
    } else {
      const { name, rule } = randomRule(level, game);
      added.push(predictor.addRule(rule));
      history.push(name);
    }
  }

  /** A shot that is never taken, so the copy of the whole world is its only oracle. */
  function preview() {
    const options = launch();
    const path = predictor.predict(game.ball, options);
    if (random.chance(0.75)) return;
    const whole = predictor.predict(game.ball, { ...options, prune: false });
    const exact = 2 * Math.min(path.exactSteps, whole.exactSteps) + 2;
    const differs = path.xy.subarray(0, exact).findIndex((each, i) => each !== whole.xy[i]);
    expect(differs >> 1, label("the first step of a preview that differs from prune: false")).toBe(
      -1,
    );
  }

  /** The options of a flight, and what the game has to do in order to bear them out. */
  function conditions() {
    const { ball } = game;
    const kind = random.pick([
      "plain",
      "plain",
      "plain",
      "also",
      "maxHits",
      "force",
      "contactRule",
      "what-if",
    ]);
    history.push(`a flight (${kind})`);
    if (kind === "also")
      return { options: { also: level.movers.filter(() => random.chance(0.2)) } };
    if (kind === "maxHits") return { options: { maxHits: random.whole(1, 2) } };
    if (kind === "force") {
      const forceEachStep = sim.forceFor(ball, random.between(-4, 4), 1);
      return {
        options: { forceEachStep },
        beforeStep: () => sim.applyForce(level.edit(ball), forceEachStep),
      };
    }
    if (kind === "what-if") {
      const { name, rule } = randomRule(level, game);
      history.push(name);
      return { options: { rules: [rule] }, rule };
    }
    if (kind !== "contactRule") return {};
    const answers = new Map(
      level.fixed.map((body) => [body, random.pick(["pass", "remove", null, null, null])]),
    );
    const rule = {
      bodies: [ball],
      onContact({ other, pass }, world) {
        if (answers.get(other.body) === "pass") pass();
        if (answers.get(other.body) !== "remove") return;
        if (world.live) level.forget(other.body);
        other.remove();
      },
    };
    // A live rule comes last, and a short form first, so they are the same only with no others.
    return added.length ? {} : { options: { contactRule: ({ body }) => answers.get(body) }, rule };
  }

  function expectStep({ path, from, what }, step) {
    const at = step - from;
    if (at > path.exactSteps || !present(path.body)) return;
    const { x, y, angle } = sim.state(path.body);
    const same = x === path.xy[2 * at] && y === path.xy[2 * at + 1] && angle === path.at(at).angle;
    if (!same) {
      const { position, angle: foreseen } = path.at(at);
      expect({ ...position, angle: foreseen }, label(`step ${at} of ${what}`)).toEqual({
        x,
        y,
        angle,
      });
    }
    if (!at || (at === path.steps && path.endedBy === "hit")) return;
    const real = level.began.flatMap(([a, b]) =>
      a === path.body ? [b] : b === path.body ? [a] : [],
    );
    const hits = path.hits.filter((hit) => hit.step === at);
    const alike = hits.length === real.length && hits.every((hit, i) => hit.body === real[i]);
    if (!alike)
      expect.fail(
        label(`${hits.length} hits in step ${at} of ${what} are not the engine's ${real.length}`),
      );
  }

  function fly() {
    const { options, beforeStep, rule } = conditions();
    const shot = { ...launch(), ...options };
    const path = predictor.predict(game.ball, shot);
    // Rapier's snapshots lack what a change of joints does to islands, and whether a woken body's joints have taken hold.
    if (engine.family === "rapier" && (level.jointsChanged || level.hasJoinedSleeper))
      tally.excusedSteps += path.steps - path.exactSteps;
    else if (isSuspect(path.doubts[0])) tally.suspectSteps += path.steps - path.exactSteps;
    const watched = [path, ...path.others].map((each) => ({
      path: each,
      from: 0,
      what: "the flight",
    }));
    const stop = rule && predictor.addRule(rule);
    predictor.launch(game.ball, shot);
    for (let step = 0; step <= path.steps; step++) {
      if (step) {
        beforeStep?.();
        level.run(1);
      }
      if (!beforeStep && random.chance(0.04)) {
        const body = random.pick([game.ball, ...level.movers]);
        const other = predictor.predict(body, { steps: random.whole(20, 100) });
        watched.push({ path: other, from: step, what: `a body left alone from step ${step}` });
      }
      for (const each of watched) expectStep(each, step);
    }
    stop?.();
    tally.flights++;
    tally.steps += path.steps;
    tally.exactSteps += path.exactSteps;
    tally.hits += path.hits.length;
  }

  level.run(random.pick([0, 5, 200, 600]));
  while (tally.flights < flights) {
    const steered = random.chance(0.2) && random.pick(level.movers);
    for (let frame = random.whole(0, 5); frame > 0; frame--) {
      if (random.chance(0.25)) change();
      if (level.movers.includes(steered)) sim.setVelocity(level.edit(steered), level.velocity(3));
      preview();
      level.run(random.pick([0, 1, 1, 1, 2, 40]));
    }
    while (random.chance(0.4)) change();
    fly();
  }
  predictor.dispose();
  return tally;
}
