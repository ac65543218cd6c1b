import RAPIER, { type RigidBody } from "@dimforge/rapier2d-compat";
import { createPredictor, type Predictor, viewport } from "@truearc/rapier";
import { BOARD, type Engine, PIXELS_PER_METRE, PREDICTOR_OPTIONS } from "./engine.ts";
import { distance } from "./geometry.ts";

await RAPIER.init();

const { CoefficientCombineRule, ColliderDesc, JointData, RigidBodyDesc, RigidBodyType } = RAPIER;
const KINDS = { static: "fixed", kinematic: "kinematicVelocityBased", dynamic: "dynamic" } as const;
const ZERO = { x: 0, y: 0 };

/** A member of the second collision group alone, which meets every group but that. */
const APART = 0x0002_fffd;

/** Rapier, in metres with y up. */
export function rapierEngine(): Engine<RigidBody> {
  const world = new RAPIER.World(ZERO);
  const pixel = 1 / PIXELS_PER_METRE;
  /** Rapier keeps a force until it is reset, and the stage's last for one step. */
  const pushed = new Set<RigidBody>();

  return {
    // Every collider here has a body, so no hit names a collider.
    predictor: createPredictor(world, {
      ...PREDICTOR_OPTIONS,
      rapier: RAPIER,
    }) as Predictor<RigidBody>,
    view: viewport({ scale: PIXELS_PER_METRE, flipY: true, origin: [0, BOARD.height] }),
    units: { length: pixel, speed: pixel, acceleration: pixel },

    create({ shape, position: { x, y }, type, bounce, friction, weight, sensor, apart }) {
      const body = world.createRigidBody(RigidBodyDesc[KINDS[type]]().setTranslation(x, y));
      const collider =
        "radius" in shape
          ? ColliderDesc.ball(shape.radius)
          : ColliderDesc.cuboid(shape.width / 2, shape.height / 2);
      // Bounce and friction mix as planck's do.
      collider.setRestitution(bounce).setRestitutionCombineRule(CoefficientCombineRule.Max);
      collider
        .setFriction(Math.sqrt(friction))
        .setFrictionCombineRule(CoefficientCombineRule.Multiply);
      if (apart) collider.setCollisionGroups(APART);
      world.createCollider(collider.setDensity(weight).setSensor(sensor), body);
      return body;
    },

    tie(a, b) {
      const length = distance(a.translation(), b.translation());
      world.createImpulseJoint(JointData.rope(length, ZERO, ZERO), a, b, true);
    },

    position: (body) => body.translation(),
    turn: (body) => -body.rotation(),
    mass: (body) => body.collider(0).mass(),

    hold(body, position) {
      body.setBodyType(RigidBodyType.KinematicVelocityBased, true);
      body.setTranslation(position, true);
      body.setRotation(0, true);
      body.setLinvel(ZERO, true);
      body.setAngvel(0, true);
    },

    applyForce(body, force) {
      body.addForce(force, true);
      pushed.add(body);
    },

    setGravity: (gravity) => Object.assign(world, { gravity }),

    setDamping(body, rate) {
      body.setLinearDamping(rate);
      body.setAngularDamping(rate);
    },

    step(stepsPerSecond) {
      world.timestep = 1 / stepsPerSecond;
      world.step();
      for (const body of pushed) body.resetForces(false);
      pushed.clear();
    },

    another: rapierEngine,
    free: () => world.free(),
  };
}
