import type { Kinematics } from "truearc/adapter";
import { setStoredRotation } from "../engine/hidden-state.js";
import { DYNAMIC, type RigidBody } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import { stepperOf } from "../world/describe.js";
import type { OpenShadow } from "./open-shadow.js";

/**
 * A step that moves a body this far, in length units, is sure to renew its box in the broadphase. The engine then
 * has nothing left of the flight before, so a body that was put in place goes on just as one that flew there.
 */
const RENEWING_MOVE = 0.085;

/** Putting a body in place costs about this many steps, and if it turns, one more for every so many bodies. */
const PLACING_STEPS = 2;
const BODIES_PER_STEP = 4;

const NO_TRACK = { set() {} };

/** How far a unit of turn can move a body's outline. 0 for a ball. */
function wobbleOf({ geometry }: BodyRef, body: RigidBody): number {
  const centre = body.localCom();
  let wobble = 0;
  for (const { points } of geometry.parts.flatMap(({ outlines }) => outlines))
    for (const { x, y } of points)
      wobble = Math.max(wobble, Math.hypot(x - centre.x, y - centre.y));
  return wobble;
}

/** Spares the engine the steps in which a lone mover flies with nothing near it. */
export class Skipper {
  /** The steps that the copy is behind, and how many of them it can leap over. */
  private owed = 0;
  private leap = 0;
  private readonly leastSpeed: number;
  private wobble?: number;

  constructor(
    private readonly shadow: OpenShadow,
    private readonly ref: BodyRef,
  ) {
    this.leastSpeed = (RENEWING_MOVE * shadow.copy.world.lengthUnit) / shadow.view.timestep;
  }

  /** Undefined for a body that may fly through others, and on 0.19, which keeps more of a flight's history. */
  static of(shadow: OpenShadow): Skipper | undefined {
    const { host, movers, copy } = shadow;
    const mover = host.subject && movers.size === 1 && movers.get(host.subject);
    const isPlain = copy.build.modern && !host.ignores;
    return mover && isPlain ? new Skipper(shadow, mover) : undefined;
  }

  skip({ vx, vy, spin }: Kinematics): boolean {
    const { ref, shadow } = this;
    // The engine has to see a launch, and end the contacts that the body had before it.
    if (shadow.copy.changed || !ref.rigid || ref.type !== DYNAMIC) return false;
    this.wobble ??= wobbleOf(ref, ref.rigid);
    const speed = Math.max(Math.abs(vx), Math.abs(vy)) - Math.abs(spin) * this.wobble;
    // The fast step itself is left to the engine.
    if (speed > this.leastSpeed) this.leap = this.owed;
    this.owed++;
    return true;
  }

  isBehind(copy: unknown): boolean {
    return this.owed > 0 && copy === this.ref;
  }

  /** Brings the copy up to the step that the core has reached. */
  catchUp(): void {
    if (!this.owed) return;
    const left = this.owed - (this.place(this.leap) ? this.leap : 0);
    this.owed = this.leap = 0;
    for (let i = 0; i < left; i++) this.shadow.step();
  }

  /** Puts the body where some steps of free flight take it. False if that cannot be done, or stepping is cheaper. */
  private place(steps: number): boolean {
    const { ref, shadow } = this;
    const { copy, live, view } = shadow;
    const body = ref.rigid as RigidBody;
    const turns = !!(body.rotation() || body.angvel() || body.userTorque());
    if (steps <= PLACING_STEPS + (turns ? copy.world.bodies.len() / BODIES_PER_STEP : 0))
      return false;
    const stepper = stepperOf(live, ref, view.timestep);
    if (stepper.run(NO_TRACK, 0, steps) < steps) return false;
    const { end } = stepper;
    if (turns && !setStoredRotation(copy.build, copy.world, body, end)) return false;
    body.setTranslation(end, true);
    body.setLinvel({ x: end.vx, y: end.vy }, true);
    body.setAngvel(end.spin, true);
    ref.outdate(true);
    copy.steps += steps;
    shadow.hasLeapt = true;
    return true;
  }
}
