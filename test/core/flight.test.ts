import { createFlight, matterScheme, p2Scheme, planckScheme } from "truearc";
import { describe, expect, it } from "vitest";
import { newest, versions } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";

const [planck, matter] = newest;
const p2 = versions.find((engine) => engine.single === false);

const schemes = [
  {
    engine: planck,
    scheme: (loss) => planckScheme(1 / 60, loss),
    key: "m_linearDamping",
    losses: [0, 1e-12, 1e-6, 0.01, 3],
  },
  {
    engine: p2,
    scheme: (loss) => p2Scheme(1 / 60, loss),
    key: "damping",
    losses: [0, 1e-12, 1e-6, 0.1, 0.9, 1],
  },
  {
    engine: matter,
    scheme: (loss) => matterScheme(1000 / 60, loss),
    key: "frictionAir",
    losses: [0, 1e-12, 1e-6, 0.01, 1, 1.5, 1.95],
  },
];

describe.each(schemes)(
  "the scheme of $engine.name, with no adapter",
  ({ engine, scheme, key, losses }) => {
    const flights = losses.flatMap((loss) =>
      [
        [0, -10],
        [0, 0],
        [7, 0],
        [-3, 4],
      ].map((gravity) => {
        const sim = engine.create({ gravity, sleep: false });
        const body = Object.assign(sim.ball(1, 2), { [key]: loss });
        const velocity = sim.speed(-6, 9);
        sim.setVelocity(body, velocity);
        const start = {
          position: sim.point(1, 2),
          velocity,
          gravity: gravity.map((g) => g * sim.accelerationUnit),
        };
        return {
          sim,
          gravity,
          label: `${loss} in ${gravity}`,
          flight: createFlight(scheme(loss), start),
          real: record(sim, body, 1000),
        };
      }),
    );

    it("gives the engine's state at any step, as damping goes to 0 and past 1", () => {
      for (const { flight, real, label } of flights) {
        for (const step of [0, 1, 2, 3.25, 11, 600, 1000]) {
          const { position, velocity } = flight.at(step);
          expect(gap(position, real.at(step)), label).toBeLessThan(1e-6);
          expect(gap(velocity, { x: real.at(step).vx, y: real.at(step).vy }), label).toBeLessThan(
            1e-8,
          );
        }
      }
    });

    it("gives the engine's apex, and none with no gravity", () => {
      for (const {
        flight,
        real,
        gravity: [gx, gy],
        label,
      } of flights) {
        const height = ({ x, y }) => -gx * x - gy * y;
        if (!gx && !gy) expect(flight.apex).toBeNull();
        else
          expect(height(flight.apex.position), label).toBeCloseTo(Math.max(...real.map(height)), 6);
      }
    });

    it("gives every crossing of a slanted line that the engine makes", () => {
      let count = 0;
      for (const { sim, flight, real, label } of flights) {
        for (const point of [sim.point(1, 2.04), sim.point(0, 4), sim.point(0, -9)]) {
          const side = ({ x, y }) => 0.2 * (x - point.x) + y - point.y;
          const crossed = real.flatMap((state, step) =>
            step && side(state) * side(real[step - 1]) < 0 ? step : [],
          );
          const found = flight.crossings({ point, normal: [0.2, 1] }).filter((step) => step < 1000);
          expect(found.map(Math.ceil), label).toEqual(crossed);
          for (const step of found) expect(side(real.at(step))).toBeCloseTo(0, 6);
          count += found.length;
        }
      }
      expect(count).toBeGreaterThan(flights.length);
    });

    it("gives a resting point exactly where the engine's body stops", () => {
      for (const { flight, real, label } of flights) {
        const moved = gap(real[1000], real[999]);
        if (moved < 1e-12) expect(gap(flight.rest, real[1000]), label).toBeLessThan(1e-9);
        else if (!label.endsWith(" 0,0") || label.startsWith("0 "))
          expect(flight.rest, label).toBeNull();
      }
    });
  },
);

it("follows planck's speed cap out to a million steps", () => {
  const sim = planck.create();
  const body = sim.ball(0, 0);
  const flights = [
    createFlight(planckScheme(1 / 60), { velocity: [30, 5], gravity: [0, -10] }),
    sim.predictor.flight(body, { velocity: [30, 5] }),
  ];
  sim.setVelocity(body, { x: 30, y: 5 });
  sim.run(1e6);
  for (const flight of flights)
    expect(gap(flight.at(1e6).position, sim.state(body))).toBeLessThan(1e-4);
});

it("can express an engine that sub-steps and damps after moving", () => {
  const [h, parts, keep, g] = [1 / 60, 4, 0.99, -10];
  const scheme = {
    timestep: h,
    a: keep,
    b: keep * h,
    c: h,
    d: (h * h * (parts + 1)) / (2 * parts),
    maxSpeed: Infinity,
  };
  const heights = [0];
  for (let step = 0, y = 0, v = 8; step < 200; step++, v *= keep) {
    for (let part = 0; part < parts; part++) {
      v += (g * h) / parts;
      y += (v * h) / parts;
    }
    heights.push(y);
  }
  const flight = createFlight(scheme, { velocity: [0, 8], gravity: [0, g] });
  expect(flight.at(200).position.y).toBeCloseTo(heights[200], 10);
  expect(flight.apex.step).toBe(heights.indexOf(Math.max(...heights)));
});

it("refuses bad input, and a flight that grows without bound", () => {
  const flight = createFlight(p2Scheme(1 / 60));
  expectError("bad-input", /step.*-1/, () => flight.at(-1));
  expectError("bad-input", /line/, () => flight.crossings({ x: 1, y: 2 }));
  expectError("bad-input", /scheme\.a.*NaN/, () => createFlight(p2Scheme(1 / 60, 2)));
  expectError("bad-input", /timestep/, () => createFlight(planckScheme(0)));
  expectError("unstable-body", /damping/, () =>
    createFlight(matterScheme(16, 9), { velocity: [1, 1] }).at(1e4),
  );
  expectError("over-limit", /100000/, () =>
    createFlight(p2Scheme(1 / 60), { forceEachStep: () => [1, 0] }).at(1e6),
  );
});
