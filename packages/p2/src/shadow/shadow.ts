import {
  type Controls,
  type Launched,
  lastBits,
  type Recorder,
  type Shadow,
} from "truearc/adapter";
import { AWAKE, type Body, DYNAMIC, type World } from "../engine/internals.js";
import type { Overrides } from "../engine/overrides.js";
import { applyLaunch } from "../engine/state.js";
import { holds, isEs, setPair, sleepsByIsland } from "../engine/version.js";
import { bodyControls, checkMass, inRuleOrder } from "../world/controls.js";
import type { P2View } from "../world/view.js";
import type { BodyEntry } from "./body-entry.js";
import { ShadowWorld } from "./shadow-world.js";

/** The full entry's part of a shadow, with what the shadow tells it. */
export interface ShadowRecorder extends Recorder<Body> {
  open(shadow: ShadowWorld): void;
  beforeStep(): void;
  afterStep(): void;
  /** A joint or a body has gone. */
  linksChanged(): void;
  /** p2-es has numbered its bodies afresh for want of this live one. */
  renumbered(body: Body, changesFirst: boolean): void;
}

const NEW_FIRST = lastBits(
  "Under island sleeping, a removal changes which body p2-es solves apart from the others",
  "Add a static body to the world first, and keep it.",
);

export function createShadow(
  live: World,
  overrides: Overrides,
  recorder?: ShadowRecorder,
): Shadow<Body> {
  /** Kept from run to run, while the live world's broadphase stays the same. */
  let plain: { shadow: ShadowWorld; broadphase: object } | undefined;
  let shadow: ShadowWorld;
  let dt = 0;

  function worldFor({ overridden }: P2View): ShadowWorld {
    if (overridden) return new ShadowWorld(live, overrides, true);
    const { broadphase } = live;
    if (plain?.broadphase !== broadphase)
      plain = { shadow: new ShadowWorld(live, overrides, false), broadphase };
    return plain.shadow;
  }

  function launch(copy: Body, launched: Launched): void {
    const { bodyList, sandbox } = shadow;
    checkMass(copy);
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

    remove(copy) {
      const { bodyList, world } = shadow;
      const entry = bodyList.of(copy);
      const { body } = entry;
      release(copy, false);
      copy.world = null;
      entry.listed = false;
      bodyList.compact();
      if (isEs(world)) {
        const changesFirst = bodyList.renumber(body);
        recorder?.renumbered(body, changesFirst);
        // Island sleeping sorts the list in every step, and only a body in no island stays at its head.
        const partial = bodyList.view.coupling !== "all";
        if (partial && sleepsByIsland(world) && bodyList.first?.type === DYNAMIC)
          shadow.host.doubt(NEW_FIRST);
        shadow.keepDisabled((a, b) => a !== body && b !== body);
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

    open(view, bodies, host) {
      dt = view.timestep;
      shadow = worldFor(view as P2View);
      shadow.open(view as P2View, bodies, host);
      recorder?.open(shadow);
    },

    step() {
      recorder?.beforeStep();
      shadow.step(dt);
      recorder?.afterStep();
    },

    skipStep(copy, next) {
      const { world, bodyList } = shadow;
      const touched =
        world.narrowphase.contactEquations.length ||
        world.overlapKeeper.overlappingShapesCurrentState.keys.length;
      if (touched || copy.sleepState !== AWAKE) return false;
      if (copy.aabbNeedsUpdate) copy.updateAABB();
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
