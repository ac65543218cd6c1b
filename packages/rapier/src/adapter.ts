import { rapierScheme } from "truearc";
import { type Adapter, checkNumbers, type Outline, ZERO } from "truearc/adapter";
import { applyLaunch, controlsOf, launchable } from "./controls.js";
import { type Body, type Engine, FIXED, intendedTimestep, type World } from "./engine.js";
import { Live } from "./live.js";
import { survey } from "./scene.js";
import { createShadow } from "./shadow.js";
import { moved } from "./shapes.js";
import { Stage } from "./stage.js";
import { MAX_SPEED, RapierStepper } from "./stepper.js";

export function rapierAdapter(engine: Engine, world: World, given?: number): Adapter<Body> {
  const live = Live.of(engine, world);
  const stage = new Stage(live);
  const { RigidBody, Collider } = engine.rapier;
  const timestep = () => intendedTimestep(given ?? world.timestep) || undefined;
  const controls = controlsOf(
    () => live,
    () => live.index.update().bodies.filter((body) => live.entryOf(body).enabled),
  );

  function outlines(body: Body, sensors?: boolean): Outline[] {
    const entry = live.entryOf(body);
    if (entry.removed) return [];
    // Until a step has enabled them along with their body, its colliders all read as disabled.
    const isSettled = entry.enabled && !live.journal.reweighed.has(entry);
    const [origin, angle] = [body.translation(), body.rotation()];
    return entry.geometry.parts
      .filter(
        ({ collider }) => sensors || (!collider.isSensor() && (collider.isEnabled() || !isSettled)),
      )
      .flatMap((part) => part.outlines.map((outline) => moved(outline, origin, angle)));
  }

  return {
    world,
    // A game with a varying timestep leaves its last one in the world, which says little of the next.
    timestep: () => (given || world.timestep !== live.lastTimestep ? timestep() : undefined),

    toBody(value) {
      if (!(value instanceof RigidBody || value instanceof Collider)) return undefined;
      live.enter();
      return value instanceof Collider ? live.bodyOf(value) : value;
    },

    describe(body, launch, step) {
      const entry = live.copies.get(body) ?? live.entryOf(body);
      if (entry.rigid) return new RapierStepper(live, entry, entry.rigid, step, launch);
      return {
        start: { ...entry.read() },
        scheme: rapierScheme(step),
        gravity: ZERO,
        mass: Infinity,
      };
    },

    launch(body, launch) {
      live.forgetTargets();
      applyLaunch(live.entryOf(body), launch);
    },

    membership: controls.membership,

    check(body, launch) {
      const entry = live.entryOf(body);
      const rigid = launch ? launchable(entry) : entry.rigid;
      if (!rigid) return;
      const { x, y, vx, vy, angle, spin } = entry.read();
      const force = rigid.userForce();
      checkNumbers({
        position: x + y + angle,
        velocity: vx + vy + spin,
        mass: rigid.invMass(),
        damping: rigid.linearDamping() + rigid.angularDamping(),
        force: force.x + force.y + rigid.userTorque(),
        gravity: rigid.gravityScale() * (world.gravity.x + world.gravity.y),
      });
    },

    copy: {
      bodies: () => live.index.update().bodies,
      read: controls.read,
      outlines,
      createShadow: () => createShadow(live, stage),
    },

    islands: { view: (step) => survey(live, step) },

    live: {
      controls,
      speedUnit: 1,
      maxTranslation: () =>
        engine.modern ? MAX_SPEED * world.lengthUnit * (timestep() ?? 0) : Infinity,
      lastTimestep: timestep,
      midStep: () => live.midStep,
      hook: (hooks) => live.hook(hooks),
      listen: (listener) => live.listen(listener),
      drivable: (body) => live.entryOf(body).type !== FIXED,

      touching(body) {
        const found = new Set<Body>();
        live.pairsOf(live.entryOf(body), (own, other) => {
          if (live.manifolds(own, other)) found.add(live.ownerOf(other).body);
        });
        return [...found];
      },
    },
  };
}
