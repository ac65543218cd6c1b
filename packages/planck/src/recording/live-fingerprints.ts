import { type Fingerprints, fingerprint, oneForEach } from "truearc/adapter";
import type { Body, World } from "../engine/internals.js";
import type { Planck } from "../engine/planck.js";
import { guardScratch } from "../engine/scratch.js";
import { SWITCHES } from "../engine/state.js";
import { CONTACT_EVENTS, listenerFor } from "../shadow/listeners.js";
import type { PlanckView } from "../world/view.js";
import {
  apartFromMotion,
  type FingerprintContext,
  fingerprintOf,
  settingsHash,
} from "./fingerprints.js";
import { SettingsProbe } from "./settings.js";
import { poseHash } from "./static-poses.js";

/** A world view's fingerprints, with what a shadow needs in order to give the same. */
export interface LiveFingerprints extends Fingerprints<Body> {
  timeToSleep(): number;
  hasSleepers(): boolean;
  /** A sum that changes with the number of proxies, and with the last bits of any static body's pose. */
  scenerySum(): number;
}

const settingsOf = oneForEach((engine: Planck) => new SettingsProbe(engine));

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

function scenerySumOf(world: World): number {
  let sum = 0;
  for (let body = world.m_bodyList; body; body = body.m_next) {
    if (body.m_type === "static") sum = (sum + poseHash(body)) | 0;
    for (let each = body.m_fixtureList; each; each = each.m_next)
      sum = (sum + each.m_proxyCount) | 0;
  }
  return sum;
}

export function liveFingerprints(engine: Planck, view: PlanckView): LiveFingerprints {
  const { live: world, overrides } = engine;
  const settings = settingsOf(engine);
  const timeToSleep = once(() => settings.timeToSleep());
  const scenerySum = once(() => scenerySumOf(world));
  const pending = new Set(world.m_broadPhase.m_moveBuffer);
  const context: FingerprintContext = {
    world,
    timeToSleep,
    original: (body) => body,
    isPending: (id) => pending.size > 0 && pending.has(id),
  };

  return {
    timeToSleep,
    scenerySum,
    hasSleepers: once(() =>
      view.bodies.some(
        (body) => !body.m_awakeFlag && body.m_type !== "static" && body.m_activeFlag,
      ),
    ),
    of: (body) => fingerprintOf(body, settingsHash(body, overrides), context),
    apartFromMotion: (body) => apartFromMotion(body, settingsHash(body, overrides)),
    channels: () => (scenerySum() + world.m_broadPhase.m_tree.m_lastProxyId) | 0,

    settings() {
      const restore = guardScratch(world);
      const measured = settings.measure();
      restore?.();
      const { velocityIterations, positionIterations } = engine.nextStep(0);
      for (const key of SWITCHES) fingerprint.flag(world[key]);
      for (const event of CONTACT_EVENTS) fingerprint.identity(listenerFor(engine, event));
      fingerprint.add(world.m_gravity.x).add(world.m_gravity.y);
      fingerprint.add(velocityIterations).add(positionIterations);
      fingerprint.identity(engine.iterationsDoubt()).identity(overrides.worldDoubt());
      return fingerprint.add(measured).take();
    },
  };
}
