import {
  type Controls,
  type Launched,
  lastBits,
  type Recorder,
  type Shadow,
} from "truearc/adapter";
import { AWAKE, type Body, DYNAMIC } from "../engine/internals.js";
import { applyLaunch } from "../engine/state.js";
import { holds, isEs, setPair, sleepsByIsland } from "../engine/version.js";
import { bodyControls, checkMass, inRuleOrder } from "../world/controls.js";
import type { P2View } from "../world/view.js";
import type { BodyEntry } from "./body-entry.js";
import { ShadowWorld } from "./shadow-world.js";

/** The full entry's part of a shadow, with what the shadow tells it. */
export interface ShadowRecorder extends Recorder<Body> {
  open(shadow: ShadowWorld): void;
  /** Takes a step of the shadow. */
  step(): void;
  /** A joint or a body has gone. */
  linksChanged(): void;
  /** p2-es has numbered its bodies afresh for want of this live one. */
  renumbered(body: Body, changesFirst: boolean): void;
}

const NEW_FIRST = lastBits(
  "Under island sleeping, a removal changes which body p2-es solves apart from the others",
  "Add a static body to the world first, and keep it.",
);

export function createShadow(recorder?: ShadowRecorder): Shadow<Body> {
  let shadow: ShadowWorld;
  /** The live broadphase that `shadow` was made for, if it can serve for another run. */
  let reusableFor: object | undefined;

  function launch(copy: Body, launched: Launched): void {
    const { bodyList, sandbox } = shadow;
    checkMass(copy);
    bodyList.of(copy).settings = undefined;
    if (sandbox) sandbox.run(() => applyLaunch(copy, launched));
    else applyLaunch(copy, launched);
    if (copy.world) return;
    bodyList.bringIn(bodyList.of(copy));
    bodyList.restoreOrder();
  }

  function release(copy: Body, pointerOnly: boolean): void {
    // p2 has no pointer joint of its own.
    if (pointerOnly || !shadow.bodyList.of(copy).joined) return;
    shadow.keepLinks((link) => !holds(link, copy));
    recorder?.linksChanged();
  }

  const controls: Controls<Body> = {
    ...bodyControls,
    launch,
    release,
    bodies: () =>
      inRuleOrder(
        shadow.world,
        shadow.bodyList.movers.map(({ body }) => body),
      ),
    membership: (copy) => (copy.world ? "in" : "out"),

    setDamping(copy, linear, angular) {
      shadow.bodyList.of(copy).settings = undefined;
      bodyControls.setDamping(copy, linear, angular);
    },

    remove(copy) {
      const { bodyList, world } = shadow;
      const entry = bodyList.of(copy);
      const { body } = entry;
      release(copy, false);
      copy.world = null;
      entry.listed = false;
      entry.removals++;
      bodyList.compact();
      if (isEs(world)) {
        const changesFirst = bodyList.renumber(body);
        recorder?.renumbered(body, changesFirst);
        // Island sleeping sorts the list in every step, and only a body in no island stays at its head.
        if (!bodyList.whole && sleepsByIsland(world) && bodyList.first?.type === DYNAMIC)
          shadow.host.doubt(NEW_FIRST);
        const pairs = shadow.disabled;
        shadow.setDisabled(pairs.filter((each, i) => each !== body && pairs[i ^ 1] !== body));
      }
      bodyList.restoreOrder();
      recorder?.linksChanged();
    },
  };

  return {
    controls,
    recorder,
    launch,
    read: bodyControls.read,
    copyOf: (body) => (shadow.bodyList.get(body) as BodyEntry).copy,
    add: (body) => shadow.add(body),
    close: () => shadow.close(),
    step: () => (recorder ?? shadow).step(),

    open(view: P2View, movers, host) {
      const broadphase = view.overridden ? undefined : view.world.broadphase;
      if (!broadphase || broadphase !== reusableFor) shadow = new ShadowWorld(view);
      reusableFor = broadphase;
      shadow.open(view, movers, host);
      recorder?.open(shadow);
    },

    skipStep(copy, next) {
      const { world, bodyList } = shadow;
      const touched =
        world.narrowphase.contactEquations.length ||
        world.overlapKeeper.overlappingShapesCurrentState.keys.length;
      if (touched || copy.sleepState !== AWAKE) return false;
      bodyList.noteEdge(bodyList.of(copy));
      bodyList.retire(Infinity);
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
