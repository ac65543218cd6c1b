import { viewport } from "truearc";
import { expect, it } from "vitest";
import { newest } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";

const sim = newest[0].create();
const ball = sim.ball(1, 2);
const path = sim.predictor.predict(ball, { velocity: [4, 6], steps: 100 });
sim.setVelocity(ball, { x: 4, y: 6 });
const real = record(sim, ball, 100);
const pointAt = (step) => ({ x: real[step].x, y: real[step].y });
const view = viewport({ scale: 10, flipY: true, origin: [5, 300] });

it("gives a point for every step, or for every few", () => {
  expect(path.points()).toEqual(real.map((_, step) => pointAt(step)));
  expect(path.points({ every: 40 })).toEqual([0, 40, 80].map(pointAt));
  expect(path.at(2.5)).toMatchObject({
    step: 2.5,
    time: 2.5 / 60,
    position: { x: real.at(2.5).x, y: real.at(2.5).y },
  });
});

it("spaces points evenly along the path, in world units", () => {
  const points = path.points({ spacing: 0.25 });
  const length = real.slice(1).reduce((sum, state, i) => sum + gap(state, real[i]), 0);
  expect(points.length).toBe(1 + Math.floor(length / 0.25));
  for (let i = 1; i < points.length; i++)
    expect(gap(points[i], points[i - 1])).toBeCloseTo(0.25, 2);
  expect(path.points({ spacing: 0.25, view })).toEqual(points.map((point) => view.toScreen(point)));
});

it("ends with the last point if asked to, and gives it once", () => {
  expect(path.points({ every: 40, last: true })).toEqual([0, 40, 80, 100].map(pointAt));
  expect(path.points({ every: 50, last: true })).toEqual([0, 50, 100].map(pointAt));
  expect(path.points({ spacing: 0.25, last: true, view })).toEqual([
    ...path.points({ spacing: 0.25, view }),
    view.toScreen(pointAt(100)),
  ]);
});

it("takes a negative scale, for a world whose axes both run against the screen's", () => {
  const turned = viewport({ scale: -20, origin: [5, 0] });
  expect(turned.toScreen([-1, -2])).toEqual({ x: 25, y: 40 });
  expect(turned.toWorld([25, 40])).toEqual({ x: -1, y: -2 });
});

it("maps to pixels and back, and writes SVG path data", () => {
  expect(view.toScreen([1, 2])).toEqual({ x: 15, y: 280 });
  expect(view.toWorld({ x: 15, y: 280 })).toEqual({ x: 1, y: 2 });
  expect(path.svgPath({ view })).toMatch(/^M15 280( L[-\d.]+ [-\d.]+){100}$/);
});

it("refuses steps off the path and senseless spacing", () => {
  expectError("bad-input", /0 to 100.*101/, () => path.at(101));
  expectError("bad-input", /spacing/, () => path.points({ spacing: 0 }));
  expectError("over-limit", /spacing/, () => path.points({ spacing: 1e-9 }));
  expectError("conflict", /every and spacing/, () => path.points({ every: 1, spacing: 1 }));
  expectError("bad-input", /scale/, () => viewport({ scale: 0 }));
});
