import { TruearcError } from "truearc";
import { expect } from "vitest";

/**
 * Steps the real engine along a path, and gives the number of steps for which position and angle
 * were identical. `beforeStep(step)` is where a game would act.
 */
export function agreement(sim, path, beforeStep) {
  let agreed = -1;
  for (let step = 0; step <= path.steps; step++) {
    if (step) {
      beforeStep?.(step - 1);
      sim.step();
    }
    const same = [path, ...path.others].every((each) => {
      const { x, y, angle } = sim.state(each.body);
      return (
        x === each.xy[2 * step] && y === each.xy[2 * step + 1] && angle === each.at(step).angle
      );
    });
    if (same && agreed === step - 1) agreed = step;
  }
  return agreed;
}

const sameHits = (a, b) =>
  a.length === b.length && a.every((hit, i) => hit.step === b[i].step && hit.body === b[i].body);

/**
 * Predicts, launches and steps. The path, its `exactSteps` and its hits must all be the engine's.
 * On an engine that is not `exact`, the path may stop vouching only for a body that the real engine
 * shows to have had several contacts or joints at once.
 */
export function expectExact(sim, body, options, label, beforeStep) {
  const path = sim.predictor.predict(body, options);
  const real = sim.recordHits(body);
  sim.predictor.launch(body, options);
  const doubt = sim.exact === false ? path.doubts[0] : undefined;
  const exactSteps = doubt ? doubt.step - 1 : path.steps;
  const unsure = new Set();
  const look = (step) => {
    if (doubt && step > 0 && step <= doubt.step) {
      // A doubt about the body itself has to come at the very step that shows its cause.
      if (doubt.body === body) unsure.clear();
      for (const each of sim.unsureBodies()) unsure.add(each);
    }
  };
  const agreed = agreement(sim, path, (step) => {
    look(step);
    beforeStep?.(step);
  });
  look(path.steps);
  expect(Math.min(exactSteps, agreed), label).toBe(exactSteps);
  if (doubt) expect([doubt.cause, unsure.has(doubt.body)], label).toEqual(["engine", true]);
  expect(path.exactSteps, label).toBe(exactSteps);
  const [foreseen, seen] = [path.hits, real].map((hits) =>
    hits.filter(({ step }) => exactSteps === path.steps || step <= exactSteps),
  );
  expect(
    foreseen.map((hit) => hit.step),
    label,
  ).toEqual(seen.map((hit) => hit.step));
  expect(sameHits(foreseen, seen), label).toBe(true);
  return path;
}

/** The real states of a body at steps 0 to `steps`, with `at` for a fractional step. */
export function record(sim, body, steps, beforeStep) {
  const states = [sim.state(body)];
  for (let step = 0; step < Math.ceil(steps); step++) {
    beforeStep?.(step);
    sim.step();
    states.push(sim.state(body));
  }
  const at = (step) => {
    const [a, b] = [states[Math.floor(step)], states[Math.ceil(step)]];
    return Object.fromEntries(
      Object.keys(a).map((key) => [key, a[key] + (b[key] - a[key]) * (step % 1)]),
    );
  };
  return Object.assign(states, { at });
}

export const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export function expectError(code, message, call) {
  let error;
  try {
    call();
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(TruearcError);
  expect(error).toMatchObject({
    name: "TruearcError",
    code,
    message: expect.stringMatching(message),
  });
}

/** Everything that can be reached from an object, as text. Equal texts mean that nothing changed. */
export function snapshot(root) {
  const seen = new Map([[root, 0]]);
  const lines = [];
  for (const object of seen.keys()) {
    for (const [key, value] of Object.entries(object)) {
      // planck's solver leaves the last island here, with contacts that have since gone back to a shared pool.
      if (key === "m_contacts") continue;
      // Rapier's scratch space for turning a handle into an index.
      if (key === "fconv" || key === "uconv") continue;
      const nested = typeof value === "object" && value !== null;
      if (nested && !seen.has(value)) seen.set(value, seen.size);
      lines.push(
        `${key}=${nested ? `#${seen.get(value)}` : typeof value === "function" ? "f" : value}`,
      );
    }
  }
  return lines.join();
}

/** Neither `aim` nor `search` vouches for a throw that `predict` shows, and both name the cause. */
export function expectDoubt(sim, body, cause, options) {
  const { predictor } = sim;
  const launch = { velocity: sim.speed(1, 2) };
  const more = { steps: 20, ...options };
  const end = predictor.predict(body, { ...launch, ...more }).at(20).position;
  const searches = [{ accept: () => true }, { score: () => 0 }].map((judge) =>
    predictor.search(body, { vary: () => launch, tries: 2, ...judge, ...more }),
  );
  for (const miss of [predictor.aim(body, end, more), ...searches])
    expect(miss).toMatchObject({ reason: "not-found", message: expect.stringMatching(cause) });
}
