import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { agreement, gap } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

/** A game whose predictor is not told the timestep, and which steps by any number of milliseconds. */
function game(engine) {
  const sim = engine.create();
  const perMillisecond = (sim.timestep * sim.hz) / 1000;
  const predictor = sim.createPredictor({});
  const ball = sim.ball(0, 0, { added: false, damping: 0.1 });
  const launch = { from: sim.point(0, 0), velocity: sim.speed(8, 10) };
  const frame = (milliseconds) => {
    sim.timestep = milliseconds * perMillisecond;
    sim.step();
  };
  const frames = (count, length) => {
    for (let i = 0; i < count; i++) frame(length());
  };
  const preview = () => predictor.predict(ball, { ...launch, duration: 2 });
  return { sim, predictor, ball, launch, frame, frames, preview };
}

describe.each(engines)("the timestep that a predictor on $name learns", (engine) => {
  it.each([0.02, 12, 20, 30, 250])(
    "is not changed by one of %f ms among wobbling frames",
    (odd) => {
      const { frame, frames, preview } = game(engine);
      const random = seeded(2);
      const wobble = () => random.between(16.5, 16.8);
      frames(100, wobble);
      const usual = [...preview().xy];
      frame(odd);
      for (let i = 0; i < 80; i++) {
        expect([...preview().xy], `${i} frames later`).toEqual(usual);
        frame(wobble());
      }
    },
  );

  // Among equal frames, one that could be a new setting is taken for that until the next frame.
  it.each([
    [2, 0],
    [250, 0],
    [30, 1],
  ])("is as it was after one of %i ms among equal frames, and %i more", (odd, more) => {
    const { frame, frames, preview } = game(engine);
    frames(100, () => 16);
    const usual = [...preview().xy];
    frame(odd);
    frames(more, () => 16);
    for (let i = 0; i < 80; i++) {
      expect([...preview().xy], `${i} frames later`).toEqual(usual);
      frame(16);
    }
  });

  it("follows a new setting, and is exact under it", () => {
    const { sim, predictor, ball, launch, frames, preview } = game(engine);
    frames(100, () => 16);
    frames(3, () => 8);
    const path = preview();
    predictor.launch(ball, launch);
    expect([path.steps, path.exactSteps, agreement(sim, path)]).toEqual([250, 250, 250]);
  });

  const easings = {
    "in stages": [50, 40].flatMap((rate) => Array(10).fill(1000 / rate)),
    smoothly: Array.from({ length: 30 }, (_, i) => 32 - 15 * 0.9 ** i),
    "up and down": [54, 48, 54, 66, 72, 60, 42, 36].map((rate) => 1000 / rate),
  };
  it.each(Object.entries(easings))("is the new one once it has been eased %s", (_, lengths) => {
    const { sim, predictor, ball, launch, frame, frames, preview } = game(engine);
    frames(100, () => 1000 / 60);
    for (const length of [...lengths, 1000 / 30]) frame(length);
    const early = preview();
    frames(7, () => 1000 / 30);
    const path = preview();
    predictor.launch(ball, launch);
    expect([path.steps, path.exactSteps, agreement(sim, path)]).toEqual([60, 60, 60]);
    expect([early.exactSteps, ...early.xy]).toEqual([0, ...path.xy]);
  });

  it("is the new one for a body in flight, whose future was recorded at the old one", () => {
    const { sim, predictor, frame, frames } = game(engine);
    sim.wall(0, -4, 80, 1);
    const flier = sim.ball(0, 0, { restitution: 0.8 });
    sim.setVelocity(flier, sim.speed(3, 2));
    frames(10, () => 1000 / 60);
    for (const rate of [60, 60, 60, 90, 144, 132]) {
      frame(1000 / rate);
      predictor.predict(flier);
    }
    const path = predictor.predict(flier, { steps: 60 });
    expect(agreement(sim, path)).toBe(60);
  });

  it("stays in doubt in a game that drops a frame now and then", () => {
    const { frame, frames, preview } = game(engine);
    frames(100, () => 1000 / 60);
    frame(1000 / 30);
    frames(30, () => 1000 / 60);
    expect(preview().doubts).toMatchObject([{ cause: "timestep", step: 1 }]);
  });

  it("holds a preview steady while frames wobble, and calls no step exact", () => {
    const { frame, frames, preview } = game(engine);
    const random = seeded(1);
    const wobble = () => random.pick([16.6, 16.7]);
    frames(100, wobble);
    const usual = [...preview().xy];
    for (let i = 0; i < 200; i++) {
      frame(wobble());
      expect([preview().exactSteps, ...preview().xy]).toEqual([0, ...usual]);
    }
  });

  // The error is the furthest that the body gets from the drawn line, in metres, in a lob of 2 s and 15 m.
  it.each([
    [16.6, 16.7, 0.0005],
    [15, 18, 0.006],
    [18, 30, 0.02],
  ])("keeps a preview near the real flight in frames of %f to %f ms", (least, most, bound) => {
    let worst = 0;
    for (let seed = 0; seed < 10 * SCALE; seed++) {
      const { sim, predictor, ball, launch, frame, frames, preview } = game(engine);
      const random = seeded(seed);
      frames(100, () => random.between(least, most));
      const path = preview();
      predictor.launch(ball, launch);
      for (let elapsed = 0; elapsed < 1900; ) {
        const length = random.between(least, most);
        frame(length);
        elapsed += length;
        const real = sim.state(ball);
        worst = Math.max(worst, gap(path.closestTo(real).position, real) / sim.unit);
      }
    }
    expect(worst).toBeGreaterThan(0);
    expect(worst).toBeLessThan(bound);
  });
});
