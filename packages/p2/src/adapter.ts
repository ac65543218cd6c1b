import type { LiveTier } from "truearc/adapter";
import {
  type Adapter,
  type Controls,
  checkBody,
  checkNumbers,
  SpatialIndex,
} from "truearc/adapter";
import { holds } from "./access.js";
import { Boxes, readBox } from "./boxes.js";
import { applyLaunch, bodyControls, checkMass, inRuleOrder } from "./controls.js";
import { standIns } from "./copy.js";
import { type Body, DYNAMIC, STATIC, type World } from "./internals.js";
import { LiveHook } from "./live-hook.js";
import { outlines } from "./outlines.js";
import { Overrides } from "./overrides.js";
import { P2Scene } from "./scene.js";
import { createShadow } from "./shadow.js";
import { P2Stepper } from "./stepper.js";

/** A p2 body, or what Phaser CE wraps one in: its own Body, and a sprite with such a body. */
type BodyLike = Partial<Body> & { data?: BodyLike; body?: BodyLike };

function toBody(value: unknown): Body | undefined {
  const given = value as BodyLike | null | undefined;
  if (given?.vlambda) return given as Body;
  return [given?.body?.data, given?.data].find((each) => each?.vlambda) as Body | undefined;
}

function checkMotion({
  position,
  velocity,
  force,
  angle,
  angularVelocity,
  angularForce,
}: Body): void {
  const sum = position[0] + position[1] + velocity[0] + velocity[1] + force[0] + force[1];
  if (Number.isFinite(sum + angle + angularVelocity + angularForce)) return;
  checkNumbers({
    position: position[0] + position[1] + angle,
    velocity: velocity[0] + velocity[1] + angularVelocity,
    force: force[0] + force[1] + angularForce,
  });
}

export function p2Adapter(
  world: World,
  timestep: () => number | undefined,
  doubtAhead?: LiveTier<Body>["doubtAhead"],
): Adapter<Body> {
  const standIn = standIns();
  const overrides = new Overrides(world);
  const boxes = new Boxes();
  const index = new SpatialIndex<Body>((body, into) => readBox(boxes.next(body), into));
  const hook = LiveHook.of(world);

  const controls: Controls<Body> = {
    ...bodyControls,
    bodies: () => inRuleOrder(world, world.bodies),
    membership: (body) => (body.world === world ? "in" : body.world ? "foreign" : "out"),
    launch(body, launch) {
      checkMass(body);
      applyLaunch(body, launch);
      if (!body.world) world.addBody(body);
    },
    release(body, pointerOnly) {
      if (pointerOnly) return;
      for (const each of world.constraints.filter((link) => holds(link, body)))
        world.removeConstraint(each);
      for (const each of world.springs.filter((link) => holds(link, body)))
        world.removeSpring(each);
    },
    remove(body) {
      controls.release(body, false);
      world.removeBody(body);
    },
  };

  return {
    world,
    timestep,
    toBody,
    launch: controls.launch,
    membership: controls.membership,

    check(body, launch) {
      const { damping, angularDamping } = body;
      checkMotion(body);
      checkNumbers({ gravity: body.gravityScale * (world.gravity[0] + world.gravity[1]) });
      if (!launch && body.type !== DYNAMIC) return;
      checkMass(body);
      checkBody(damping <= 1, "damping", "at most 1", damping);
      checkBody(angularDamping <= 1, "angularDamping", "at most 1", angularDamping);
      if (!launch) return;
      // A finite number may still be too large for Float32.
      const launched = standIn(body);
      applyLaunch(launched, launch);
      checkMotion(launched);
    },

    describe(source, launch, dt) {
      const body = standIn(source);
      if (launch) applyLaunch(body, launch);
      const constrained =
        world.constraints.some((link) => holds(link, source)) ||
        world.springs.some((link) => holds(link, source)) ||
        overrides.inBody(source) ||
        overrides.inStep();
      return new P2Stepper(world, source, body, dt, constrained);
    },

    copy: {
      bodies: () => world.bodies,
      read: controls.read,
      outlines,
      createShadow: () => createShadow(world, overrides),
    },

    islands: {
      view: (dt) => new P2Scene(world, dt, overrides, boxes, index, hook.countReturns()),
    },

    live: {
      controls,
      speedUnit: 1,
      doubtAhead,
      lastTimestep: () =>
        ((world.time > 0 || world.stepping || hook.stepped) && world.lastTimeStep) || undefined,
      midStep: () => world.stepping,
      drivable: (body) => body.type !== STATIC,
      hook: (hooks) => hook.hook(hooks),
      listen: (listener) => hook.listen(listener),

      touching: (body) =>
        world.narrowphase.contactEquations.flatMap(({ enabled, bodyA, bodyB }) => {
          if (!enabled) return [];
          return bodyA === body ? [bodyB] : bodyB === body ? [bodyA] : [];
        }),
    },
  };
}
