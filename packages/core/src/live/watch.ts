import { forceAlong } from "../flight/stepper.js";
import { type Kinematics, Track, velocityOf } from "../flight/track.js";
import type { Handle } from "../handle/handle.js";
import { sameTimestep } from "../handle/timestep-history.js";
import { brief, fail } from "../input/error.js";
import { readFunction } from "../input/read.js";
import { distance, norm, type Vec, ZERO } from "../math/vector.js";
import { type Path, readPath } from "../predict/path.js";

/** Why a body left its path. */
export type DriftCause = "launch" | "timestep" | "gravity" | "damping" | "contact" | "force";

/** The first departure of a body from its path. */
export interface Drift<B = unknown> {
  /** The step of the path at which it showed. */
  step: number;
  /** How far off the body was then, in world units. */
  distance: number;
  /** The cause, for programs to test. */
  cause: DriftCause;
  /** The cause in words, with the mend. */
  message: string;
  /** For "force": the whole force that the game applied in that step, ready for `forceEachStep`. */
  force?: Vec;
  /** For "contact": the body that it touched, or was to touch. */
  body?: B;
}

/** A first step that is off by more than this share of the launch's force had another launch, not wind. */
const WRONG_KICK = 0.03;

/** A force under this share of the assumed one is what rounding leaves of none. */
const LEFT_OVER = 1e-3;

const show = ({ x, y }: Vec) => `(${brief(x)}, ${brief(y)})`;

export function watch<B>(
  handle: Handle<B>,
  value: unknown,
  given: Path<B>,
  onDrift: (drift: Drift<B>) => void,
): () => void {
  const engine = handle.live("watch");
  const body = handle.anyBody("body", value);
  const path = readPath("path", given);
  readFunction("onDrift", onDrift);
  if (path.body !== body) fail("conflict", "path was predicted for another body.");
  // A preview may overwrite the path in the next frame, so keep what is needed of it.
  const { steps, stepper, externalForce, hits, collides } = path;
  const track = new Track();
  track.xy = path.track.xy.slice(0, 2 * (steps + 1));
  track.rest = path.track.rest.slice(0, 4 * (steps + 1));

  let step = 0;
  let timestep = 0;
  let launched: Kinematics | undefined;
  let touchedBefore: B[] = [];

  function explain(now: Kinematics): Omit<Drift<B>, "step" | "distance"> {
    const { scheme, start, gravity, inverseMass, precision } = stepper;
    const again = "Predict again after changing it.";
    if (!sameTimestep(timestep, scheme.timestep)) {
      const message = `The world stepped by ${brief(timestep)} s, and the path assumed ${brief(scheme.timestep)} s. Use a fixed timestep.`;
      return { cause: "timestep", message };
    }
    const live = handle.stepper(body);
    if (stepper.timeScale !== live.timeScale) {
      return { cause: "timestep", message: `A time scale changed. ${again}` };
    }
    if (distance(gravity, live.gravity) > 4 * precision * norm(gravity.x, gravity.y)) {
      return {
        cause: "gravity",
        message: `Gravity changed from ${show(gravity)} to ${show(live.gravity)}. ${again}`,
      };
    }
    if (scheme.a !== live.scheme.a || stepper.spinScheme.a !== live.spinScheme.a) {
      return { cause: "damping", message: `The body's damping changed. ${again}` };
    }
    const expected = track.get(step);
    const pushX = (now.vx - expected.vx) / scheme.b;
    const pushY = (now.vy - expected.vy) / scheme.b;
    const pendingAcceleration = norm(stepper.pendingAcceleration.x, stepper.pendingAcceleration.y);
    const real = launched ?? start;
    const slack = 4 * precision * (norm(start.vx, start.vy) + Math.abs(start.spin));
    const offSpeed =
      distance(velocityOf(real), velocityOf(start)) + Math.abs(real.spin - start.spin);
    if (
      distance(real, start) ||
      real.angle !== start.angle ||
      offSpeed > slack ||
      (step === 1 && pendingAcceleration && norm(pushX, pushY) > WRONG_KICK * pendingAcceleration)
    ) {
      const describe = (state: Kinematics) => `from ${show(state)} at ${show(velocityOf(state))}`;
      const message = `The body set off ${describe(real)}, and the path ${describe(start)}. Pass the same launch, force included, to predict and launch.`;
      return { cause: "launch", message };
    }
    // A contact that goes on, as of a rolling ball, was foreseen. So was leaving the ground.
    const touching = engine.touching(body);
    const touched =
      hits.find((hit) => hit.solid && hit.step === step)?.body ??
      touching.find((other) => !touchedBefore.includes(other)) ??
      touchedBefore.find((other) => step > 1 && !touching.includes(other));
    if (touched) {
      const message =
        "A contact went otherwise than foreseen. Predict with collide on, after changes to the world, and give the game's rules as contactRule.";
      return { cause: "contact", message, body: touched };
    }
    const assumed = forceAlong(externalForce, stepper, track)?.(step - 1) ?? ZERO;
    const force = {
      x: assumed.x + (inverseMass.x && pushX / inverseMass.x),
      y: assumed.y + (inverseMass.y && pushY / inverseMass.y),
    };
    const none = norm(force.x, force.y) < LEFT_OVER * norm(assumed.x, assumed.y);
    return {
      cause: "force",
      message: none
        ? "The path assumed forceEachStep, but the game applied no force. Apply it before every step."
        : `The game applied a force of ${show(force)}. Pass it as forceEachStep.`,
      force,
    };
  }

  const stop = handle.listen({
    before(taken) {
      timestep = handle.seconds(taken);
      launched ??= engine.controls.read(body);
      touchedBefore = collides ? engine.touching(body) : [];
    },
    after() {
      // A watch that began inside a step starts with the next one.
      if (!launched) return;
      if (++step > steps || handle.membership(body) !== "in") return stop();
      const now = engine.controls.read(body);
      const off = distance(now, track.get(step));
      if (off === 0 && step < steps) return;
      stop();
      if (off !== 0) onDrift({ step, distance: off, ...explain(now) });
    },
  });
  return stop;
}
