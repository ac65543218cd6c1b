// What becomes of a Shot between the call that solves it and its launch.
import { describe, expect, it } from "vitest";
import released from "../fixtures/released-shots.json";
import { engines, newest } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";

describe.each(engines)("launching a Shot on $name", (engine) => {
  const near = engine.single ? 2e-3 : 1e-7;

  /** A ball that is falling, and a Shot that was solved for it 20 steps ago. */
  function late(options) {
    const sim = engine.create();
    const [ball, target] = [sim.ball(0, 5), sim.point(10, 6)];
    const shot = sim.predictor.aim(ball, target, options?.(sim));
    const solved = shot.toJSON();
    sim.run(20);
    return { sim, ball, target, shot, solved };
  }

  it("solves it again if it is launched some steps late", () => {
    const { sim, ball, target, shot } = late();
    sim.predictor.launch(ball, shot);
    expect(gap(record(sim, ball, shot.steps).at(shot.steps), target)).toBeLessThan(near);
  });

  it("launches it as it is if no shot is left, if it was edited, or on another body", () => {
    const sent = ({ sim, ball, shot }, launch = shot, body = ball) => {
      sim.predictor.launch(body, launch);
      const { vx, vy } = sim.state(body);
      return { x: vx, y: vy };
    };
    const weak = late((sim) => ({ maxSpeed: 10.7 * sim.speedUnit }));
    expect(gap(sent(weak), weak.solved.velocity)).toBeLessThan(near);
    const edited = late();
    edited.shot.velocity.x = 3;
    expect(sent(edited).x).toBeCloseTo(3, 5);
    const other = late();
    const twin = other.sim.ball(-5, 0);
    expect(gap(sent(other, other.shot, twin), other.solved.velocity)).toBeLessThan(near);
  });

  it("launches it as it is if its target has gone", () => {
    const sim = engine.create();
    const [ball, target] = [sim.ball(0, 5), sim.wall(8, 5, 1, 1)];
    const shot = sim.predictor.aim(ball, target, { delay: 3 });
    const { x } = shot.velocity;
    sim.predictor.launch(ball, shot);
    sim.remove(target);
    sim.run(3);
    expect(sim.state(ball).vx).toBeCloseTo(x, 3);
  });

  it.skipIf(engine.lateEvents)(
    "refuses its JSON in a collision callback, and gives the final numbers after the step",
    () => {
      const level = () => {
        const sim = engine.create();
        sim.floor();
        return { sim, ball: sim.ball(0, 2, { restitution: 0.6 }), target: sim.point(8, 4) };
      };
      for (const launches of [true, false]) {
        const { sim, ball, target } = level();
        let shot = null;
        sim.predictor.predict(ball);
        sim.onBegin(() => {
          if (shot) return;
          shot = sim.predictor.aim(ball, target, { by: "impulse" });
          expectError("conflict", /collision callback/, () => JSON.stringify(shot));
          if (launches) sim.predictor.launch(ball, shot);
        });
        while (!shot) sim.step();
        const data = JSON.parse(JSON.stringify(shot));

        const replay = level();
        replay.sim.run(sim.steps);
        replay.sim.predictor.launch(replay.ball, data);
        const flight = record(replay.sim, replay.ball, data.steps);
        expect(gap(flight.at(data.steps), target)).toBeLessThan(near);
      }
    },
  );

  it("waits for its delay, unless it is called off or its body or predictor has gone", () => {
    const speedsAfter = (meanwhile) => {
      const sim = engine.create({ gravity: [0, 0] });
      const ball = sim.ball(0, 0);
      const stop = sim.predictor.launch(ball, { velocity: sim.speed(2, 0), delay: 3 });
      sim.step();
      meanwhile?.(sim, stop);
      return record(sim, ball, 2).map(({ vx }) => Math.round(vx / sim.speedUnit));
    };
    expect(speedsAfter()).toEqual([0, 0, 2]);
    expect(speedsAfter((_, stop) => stop())).toEqual([0, 0, 0]);
    expect(speedsAfter((sim) => sim.predictor.dispose())).toEqual([0, 0, 0]);

    const sim = engine.create();
    const ball = sim.ball(0, 0);
    const launch = (more) => () => sim.predictor.launch(ball, { velocity: [1, 0], ...more });
    expectError("bad-input", /delay.*whole/, launch({ delay: 0.5 }));
    expectError("over-limit", /delay.*3600/, launch({ delay: 1e6 }));
    expectError("conflict", /delay/, launch({ delay: 2, velocity: undefined }));
    launch({ delay: 2 })();
    sim.remove(ball);
    sim.run(3);
    expect(sim.bodies()).not.toContain(ball);
  });

  it("refuses dataOf in a score or an accept, and names path.dataOf", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 0);
    const read = () => sim.predictor.dataOf(ball).points ?? 0;
    for (const judge of [{ score: read }, { accept: read }]) {
      expectError("bad-input", /path\.dataOf/, () =>
        sim.predictor.search(ball, { vary: () => ({ velocity: [1, 1] }), ...judge }),
      );
    }
  });
});

describe.each(newest)("the JSON that an earlier release made on $name", (engine) => {
  it("still goes into predict and launch", () => {
    for (const [call, data] of Object.entries(released[engine.family])) {
      const sim = engine.create();
      sim.floor();
      sim.wall(4, 2, 1, 4);
      const [crate, ball] = [sim.wall(9, 0.5, 1, 1), sim.ball(0, 1)];
      const path = sim.predictor.predict(ball, data);
      const hits = sim.recordHits(ball);
      sim.predictor.launch(ball, data);
      const flight = record(sim, ball, path.steps);
      expect(gap(flight[path.steps], path.at(path.steps).position)).toBe(0);
      if (call === "aim") expect(hits[0]).toEqual({ step: data.hit.step, body: crate });
      else expect(Array.from(path.xy)).toEqual(data.path.xy);
    }
  });
});
