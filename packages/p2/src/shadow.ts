import type { Controls, Launched, Recorder, Shadow } from "truearc/adapter";
import { endsOf, holds, isEs, setPair } from "./access.js";
import { Boxes } from "./boxes.js";
import { adopt, type P2Checkpoint, save } from "./checkpoint.js";
import { applyLaunch, bodyControls, checkMass, inRuleOrder } from "./controls.js";
import { Fingerprinter } from "./fingerprints.js";
import { AWAKE, type Body, type World } from "./internals.js";
import type { Member } from "./member.js";
import type { Overrides } from "./overrides.js";
import type { P2Scene } from "./scene.js";
import { ShadowWorld } from "./shadow-world.js";

export function createShadow(live: World, overrides: Overrides): Shadow<Body> {
  const boxes = new Boxes();
  /** Kept from run to run, while the live world's broadphase stays the same. */
  let plain: { shadow: ShadowWorld; broadphase: object } | undefined;
  let shadow: ShadowWorld;
  let fingerprinter: Fingerprinter;
  let dt = 0;

  function worldFor({ overridden }: P2Scene): ShadowWorld {
    if (overridden) return new ShadowWorld(live, overrides, true);
    const { broadphase } = live;
    if (plain?.broadphase !== broadphase)
      plain = { shadow: new ShadowWorld(live, overrides, false), broadphase };
    return plain.shadow;
  }

  function launch(copy: Body, launched: Launched): void {
    const { members, sandbox } = shadow;
    checkMass(copy);
    if (sandbox) sandbox.run(() => applyLaunch(copy, launched));
    else applyLaunch(copy, launched);
    if (copy.world) return;
    members.bringIn(members.of(copy));
    members.restoreOrder();
  }

  function release(copy: Body, pointerOnly: boolean): void {
    // p2 has no pointer joint of its own.
    if (pointerOnly || !shadow.members.of(copy).joined) return;
    shadow.keepLinks((link) => !holds(link, copy));
    fingerprinter.forgetLinks();
  }

  const controls: Controls<Body> = {
    ...bodyControls,
    launch,
    release,
    bodies: () =>
      inRuleOrder(
        shadow.world,
        shadow.members.movers.map(({ body }) => body),
      ),
    membership: (copy) => (copy.world ? "in" : "out"),

    remove(copy) {
      const { members, world } = shadow;
      const member = members.of(copy);
      const { body } = member;
      release(copy, false);
      copy.world = null;
      member.listed = false;
      members.compact();
      shadow.channels.removed(body);
      members.restoreOrder();
      if (isEs(world)) shadow.keepDisabled((a, b) => a !== body && b !== body);
      fingerprinter.forgetContacts();
    },
  };

  const recorder: Recorder<Body> = {
    swept(copy, box) {
      const { swept } = shadow.members.of(copy);
      for (let side = 0; side < 4; side++) box[side] = swept[side];
      // A body that has left the world is nowhere from the next step on.
      if (!copy.world) swept.fill(Infinity, 0, 2).fill(-Infinity, 2);
    },

    fingerprint: (copy) => fingerprinter.of(copy, shadow.members.of(copy).returns, false),
    save: () => save(shadow),
    adopt: (checkpoint, bodies) => adopt(shadow, live, checkpoint as P2Checkpoint, bodies),
    links: (visit) => shadow.links(visit),

    drop(copies) {
      const { members } = shadow;
      const dropped = new Set(copies);
      shadow.keepLinks((link) => !endsOf(link).some((end) => dropped.has(end)));
      members.forget(copies.map((copy) => members.of(copy)));
      shadow.keepDisabled((a, b) => !!(members.get(a)?.mover || members.get(b)?.mover));
      fingerprinter.forgetLinks();
    },

    resume(scene, changed) {
      const { members } = shadow;
      members.scene = scene as P2Scene;
      if (!changed.length) return;
      // Had the end of a joint changed in any way that counts, so would its mover's fingerprint.
      const stale = changed.map((body) => members.get(body)).filter((each) => each && !each.joined);
      if (stale.length) members.forget(stale as Member[]);
    },
  };

  return {
    controls,
    recorder,
    launch,
    read: bodyControls.read,
    copyOf: (body) => (shadow.members.get(body) as Member).copy,
    add: (body) => shadow.add(body),
    close: () => shadow.close(),

    open(scene, bodies, host) {
      dt = scene.timestep;
      shadow = worldFor(scene as P2Scene);
      fingerprinter = new Fingerprinter(shadow.world, boxes);
      shadow.open(scene as P2Scene, bodies, host);
    },

    step() {
      shadow.step(dt);
      fingerprinter.forgetContacts();
    },

    skipStep(copy, next) {
      const { world, members } = shadow;
      const touched =
        world.narrowphase.contactEquations.length ||
        world.overlapKeeper.overlappingShapesCurrentState.keys.length;
      if (touched || copy.sleepState !== AWAKE) return false;
      if (copy.aabbNeedsUpdate) copy.updateAABB();
      members.noteEdge(members.of(copy));
      members.retire(Infinity);
      setPair(copy.position, next.x, next.y);
      setPair(copy.velocity, next.vx, next.vy);
      setPair(copy.force, 0, 0);
      copy.angle = next.angle;
      copy.angularVelocity = next.spin;
      copy.angularForce = copy.idleTime = 0;
      copy.aabbNeedsUpdate = true;
      return true;
    },
  };
}
