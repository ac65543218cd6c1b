// Aiming problems made from real flights, so that each is known to have an answer.
import { expect, it } from "vitest";
import { engines } from "./engines.js";
import { record } from "./oracle.js";
import { SCALE, seeded } from "./random.js";

/** True in CI, in a long run and with FULL=1. */
// biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the tests.
export const isFull = SCALE > 1 || process.env.ENGINES === "." || !!process.env.FULL;

/** How many cases to run: a few in the quick run, and the full count in CI or with SCALE. */
export const howMany = (quick, full) => (isFull ? full * SCALE : quick);

/** Some of a list of cases in the quick run, and all of them otherwise. */
export const someOf = (cases, quick) => (isFull ? cases : cases.slice(0, quick));

export const velocityOf = ({ vx, vy }) => ({ x: vx, y: vy });
export const length = ({ x, y }) => Math.hypot(x, y);
const rise = (up, v) => v.x * up.x + v.y * up.y;
const tilt = (up, v) => Math.atan2(rise(up, v), Math.abs(v.x * up.y - v.y * up.x));
export const heights = (up, flight) => flight.map((state) => rise(up, state) - rise(up, flight[0]));

/**
 * Two equal worlds: one is flown to make a problem with a known answer, the other to check ours.
 * With a `barrel`, in metres, the known flight starts at its muzzle.
 */
export function makeProblem(engine, seed, needsUp, barrel = 0) {
  const random = seeded(seed);
  const angle = random.pick([-Math.PI / 2, Math.PI / 2, 0, random.between(-3, 3)]);
  const strength = !needsUp && random.chance(0.15) ? 0 : random.between(4, 15);
  const down = { x: Math.cos(angle), y: Math.sin(angle) };
  const up = { x: -down.x, y: -down.y };
  const hz = random.whole(30, 144);
  const damping = random.pick([0, 1e-12, 0.1, random.between(0, 1.5)]);
  const start = [random.between(-10, 10), random.between(-10, 10)];
  const drift = [random.between(-3, 3), random.between(-3, 3)];
  const windKind = random.pick(["none", "none", "none", "none", "steady", "steady", "gusty"]);
  const windSize = random.between(-1.5, 1.5);
  const [known, ours] = [0, 1].map(() => {
    const sim = engine.create({ gravity: [down.x * strength, down.y * strength], hz });
    const body = sim.ball(...start, { damping });
    sim.setVelocity(body, sim.speed(...drift));
    // Where a force stays until it is reset, it has to be weaker than gravity for the flight to peak.
    const push = sim.clearForce ? 0.5 : 2;
    sim.applyForce(body, sim.forceFor(body, 2 * push * windSize, push));
    const windAt = (step, velocity) => {
      const size =
        windKind === "gusty"
          ? windSize * Math.cos(step / hz) - (0.03 * velocity.x) / sim.speedUnit
          : windSize;
      return sim.forceFor(body, size * up.y, -size * up.x);
    };
    const blow = (step) =>
      windKind !== "none" && sim.applyForce(body, windAt(step, velocityOf(sim.state(body))));
    const forceEachStep = {
      steady: windAt(0, { x: 0 }),
      gusty: (state) => windAt(state.step, state.velocity),
    }[windKind];
    return { sim, body, forceEachStep, fly: (steps) => record(sim, body, steps, blow) };
  });
  const [along, lift] = [
    random.between(3, 14) * random.pick([-1, 1]),
    random.between(needsUp ? 2 : -8, 14),
  ];
  const velocity = known.sim.speed(lift * up.x + along * up.y, lift * up.y - along * up.x);
  if (barrel) {
    const [pivot, share] = [
      known.sim.state(known.body),
      (barrel * known.sim.unit) / length(velocity),
    ];
    known.sim.move(known.body, {
      x: pivot.x + share * velocity.x,
      y: pivot.y + share * velocity.y,
    });
  }
  known.sim.setVelocity(known.body, velocity);
  const flight = known.fly(4 * hz);
  return {
    ...ours,
    random,
    up,
    hz,
    velocity,
    flight,
    steps: random.whole(5, 2 * hz),
    by: random.pick(["velocity", "velocity", "impulse", "force"]),
  };
}

/** For each constraint: the options that a real flight meets, and what a real flight has to show. */
export const constraints = {
  "least speed": ({ velocity }) => [
    {},
    (real, shot, near) => {
      expect(length(real.launch)).toBeLessThan(length(velocity) + near);
      expect(shot.steps % 1).toBe(0);
    },
  ],
  steps: ({ steps }) => [{ steps }, (_, shot) => expect(shot.steps).toBe(steps)],
  duration: ({ steps, hz }) => [
    { duration: steps / hz },
    (_, shot) => expect(shot.steps).toBe(steps),
  ],
  speed({ velocity, random, steps }) {
    const arc = random.pick(["low", "high", undefined]);
    return [
      { speed: length(velocity), arc },
      (real, shot, near) => {
        expect(Math.abs(length(real.launch) - length(velocity))).toBeLessThan(near);
        expect((shot.steps - steps) * (arc === "high" ? 1 : -1)).toBeGreaterThan(-0.5);
      },
    ];
  },
  elevation: ({ up, velocity }) => [
    { elevation: tilt(up, velocity) },
    (real, _, near) =>
      expect(Math.abs(tilt(up, real.launch) - tilt(up, velocity))).toBeLessThan(near),
  ],
  arrival({ up, flight, steps }) {
    const arrival = -tilt(up, velocityOf(flight[steps]));
    return [
      { arrival },
      (real, shot, near) =>
        expect(Math.abs(tilt(up, velocityOf(real.at(shot.steps))) + arrival)).toBeLessThan(
          100 * near,
        ),
    ];
  },
  apex({ up, flight }) {
    const apex = Math.max(...heights(up, flight));
    return [
      { apex },
      (real, _, near) => expect(Math.abs(Math.max(...heights(up, real)) - apex)).toBeLessThan(near),
    ];
  },
  "apex at the target"(problem) {
    const known = heights(problem.up, problem.flight);
    problem.steps = known.indexOf(Math.max(...known));
    return [
      { apex: "target" },
      (real, shot, near) => {
        const ours = heights(problem.up, real);
        expect(Math.max(...ours) - ours[shot.steps]).toBeLessThan(near);
      },
    ];
  },
  "minSpeed and maxVelocity"({ velocity, random }) {
    const minSpeed = random.between(0.7, 0.999) * length(velocity);
    const maxVelocity = [velocity.x, velocity.y].map(
      (each) => random.between(1.001, 1.3) * Math.abs(each),
    );
    return [
      { minSpeed, maxVelocity },
      ({ launch }, _, near) => {
        expect(length(launch)).toBeGreaterThan(minSpeed - near);
        expect(Math.abs(launch.x)).toBeLessThan(maxVelocity[0] + near);
        expect(Math.abs(launch.y)).toBeLessThan(maxVelocity[1] + near);
      },
    ];
  },
  "limits on speed and elevation"({ sim, up, velocity, by, steps }) {
    // Over sub-steps a force takes part of the first step to give its speed, and needs a little more.
    const spare = sim.subSteps && by === "force" ? 1 / steps : 0.001;
    const [maxSpeed, elevation] = [(1 + spare) * length(velocity), tilt(up, velocity)];
    return [
      { maxSpeed, minElevation: elevation - 0.01, maxElevation: elevation + 0.01 },
      (real, _, near) => {
        expect(length(real.launch)).toBeLessThan(maxSpeed + near);
        expect(Math.abs(tilt(up, real.launch) - elevation)).toBeLessThan(0.01 + near);
      },
    ];
  },
};

/** `it` for a test that takes long. The quick run has it on one engine only. */
export const dear = (engine) => it.runIf(isFull || engine === engines[0]);
