import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { gap } from "../support/oracle.js";

const cases = engines.flatMap((engine) =>
  [30, 60, 120].map((hz) => ({ name: engine.name, engine, hz })),
);

const FREEZE = {
  planck: (_, body) => body.setStatic(),
  matter: (sim, body) => sim.hold(body),
  p2: (_, body) => Object.assign(body, { type: 2, velocity: [0, 0] }).updateMassProperties(),
  rapier: (_, body) => body.setBodyType(1, true),
};

describe.each(cases)("watch on $name at $hz Hz", ({ engine, hz }) => {
  /** Throws a ball along a watched path, lets `meddle` act before each step, and gives the reports. */
  function drifts(meddle, options = {}, ruleFor = undefined) {
    const sim = engine.create({ hz });
    sim.floor();
    const body = sim.ball(0, 2, { damping: 0.2 });
    if (ruleFor) sim.predictor.addRule(ruleFor(sim));
    const launch = { velocity: sim.speed(4, 6), ...options };
    const path = sim.predictor.predict(body, launch);
    const reports = [];
    sim.predictor.watch(body, path, (drift) =>
      reports.push({ ...drift, real: gap(sim.state(body), path.at(drift.step).position) }),
    );
    sim.predictor.launch(body, launch);
    for (let step = 0; step < 4 * hz; step++) {
      meddle(sim, body, step);
      sim.step();
    }
    return reports;
  }

  it("is silent on a true path, and after its end", () => {
    expect(drifts((sim, body, step) => step === 3 * hz && sim.move(body, sim.point(0, 9)))).toEqual(
      [],
    );
  });

  it("is silent on a followed kinematic body", () => {
    const sim = engine.create({ hz });
    const body = sim.add({ size: [1, 1], x: 0, y: 0, type: "kinematic" });
    sim.predictor.follow(body, [sim.point(5, 0)], { duration: 1 });
    const reports = [];
    sim.predictor.watch(body, sim.predictor.predict(body), (drift) => reports.push(drift));
    sim.run(2 * hz);
    expect([reports, sim.state(body).x / sim.unit]).toEqual([[], expect.closeTo(5, 4)]);
  });

  const causes = {
    launch: [0, /same launch/, (sim, body) => sim.setVelocity(body, sim.speed(4, 6.1))],
    timestep: [7, /fixed timestep/, (sim) => Object.assign(sim, { timestep: sim.timestep * 0.9 })],
    gravity: [7, /Predict again/, (sim) => sim.setGravity(0, -9)],
    damping: [7, /Predict again/, (sim, body) => sim.setDamping(body, 1)],
    moved: [7, /moved the body/, (sim, body) => sim.move(body, sim.point(9, 9))],
    force: [7, /forceEachStep/, (sim, body) => sim.applyForce(body, sim.forceFor(body, 30, 0))],
  };
  it.each(Object.entries(causes))("names %s, once", (cause, [when, fix, provoke]) => {
    const reports = drifts((sim, body, step) => step === when && provoke(sim, body));
    const step = when + (cause === "damping" && engine.dampsLast ? 2 : 1);
    expect(reports).toMatchObject([{ cause, step, message: expect.stringMatching(fix) }]);
    expect(reports[0].distance).toBeCloseTo(reports[0].real, 12);
  });

  it.runIf(engine.family in FREEZE)(
    "does not take a body that is made static for a change of gravity",
    () => {
      const reports = drifts((sim, body, step) => step === 7 && FREEZE[engine.family](sim, body));
      expect(reports).toMatchObject([
        { cause: "moved", step: 8, message: expect.stringMatching(/static/) },
      ]);
    },
  );

  it.skipIf(engine.torque === false)("sees a turn that leaves the position as foreseen", () => {
    const spin = (sim, body, step) => {
      const [{ x, y }, force] = [sim.state(body), sim.forceFor(body, 0, 4)];
      if (step !== 7) return;
      sim.applyForce(body, force, { x: x + sim.unit, y });
      sim.applyForce(body, { x: 0, y: -force.y }, { x: x - sim.unit, y });
    };
    const [drift] = drifts(spin);
    expect(drift).toMatchObject({
      cause: "force",
      step: 8,
      distance: 0,
      message: expect.stringMatching(/torque/),
    });
    expect([drift.turn > 0, drift.force]).toEqual([true, undefined]);
    const turn = (sim, body, step) => step === 7 && sim.predictor.launch(body, { angle: 1 });
    expect(drifts(turn)).toMatchObject([{ cause: "moved", step: 8, turn: expect.closeTo(1, 6) }]);
  });

  it("takes a rule's effects as foreseen, and still names what the game does", () => {
    const rule = (sim) => ({
      beforeStep(self, { step }) {
        self.applyForce(sim.forceFor(self.body, -1, 0));
        if (step === 0) self.setVelocity(sim.speed(3, 5));
        if (step === 2) self.setDamping(0.001);
        if (step === 4) self.launch({ from: sim.point(5, 3) });
      },
      onHit: ({ self }) => self.launch({ from: sim.point(-4, 6) }),
    });
    expect(drifts(() => {}, {}, rule)).toEqual([]);
    const push = (sim, body, step) => step === 9 && sim.applyForce(body, sim.forceFor(body, 9, 0));
    expect(drifts(push, {}, rule)).toMatchObject([{ cause: "force", step: 10 }]);
  });

  it("names a contact that was not foreseen, and one that did not happen", () => {
    expect(drifts((sim, _, step) => step === 2 && sim.wall(3, 3, 1, 5))).toMatchObject([
      { cause: "contact" },
    ]);
    expect(drifts(() => {}, { collide: false })).toMatchObject([{ cause: "contact" }]);
    const removeFloor = (sim, body, step) =>
      step === 2 && sim.remove(sim.bodies().find((each) => each !== body));
    expect(drifts(removeFloor)).toMatchObject([{ cause: "contact" }]);
  });

  it("names wind on a rolling ball and after a launch by force, and a launch that was left out", () => {
    const causeOf = (launchFor, act) => {
      const sim = engine.create({ hz });
      sim.floor();
      const body = sim.ball(0, 0.3, { restitution: 0 });
      sim.run(hz / 4);
      const causes = [];
      const launch = launchFor(sim, body);
      sim.predictor.watch(body, sim.predictor.predict(body, launch), ({ cause }) =>
        causes.push(cause),
      );
      if (act) sim.predictor.launch(body, launch);
      for (let step = 0; step < 9; step++) {
        if (act) sim.applyForce(body, sim.forceFor(body, 2, 0));
        sim.step();
      }
      return causes;
    };
    const byForce = (sim, body) => ({ force: sim.forceFor(body, 0, 600) });
    // Where a push is a change of velocity, one before the first step is another launch.
    const wind = engine.forces === false ? "launch" : "force";
    expect(causeOf((sim) => ({ velocity: sim.speed(1, 0) }), true)).toEqual([wind]);
    expect([causeOf(byForce, true), causeOf(byForce, false)]).toEqual([[wind], ["launch"]]);
  });

  it("gives the size of a force from the game, ready for forceEachStep", () => {
    let wind = { x: 0, y: 0 };
    const blow = (sim, body) => {
      wind = sim.forceFor(body, 3, -1);
      sim.applyForce(body, wind);
    };
    const from = engine.forces === false ? 1 : 0;
    const [{ cause, force }] = drifts((sim, body, step) => step >= from && blow(sim, body));
    expect(cause).toBe("force");
    expect(gap(force, wind) / Math.hypot(wind.x, wind.y)).toBeLessThan(engine.single ? 1e-3 : 1e-8);
    expect(drifts(blow, { forceEachStep: wind })).toEqual([]);
    expect(drifts(() => {}, { forceEachStep: wind })[0].message).toMatch(/applied no force/);
  });
});
