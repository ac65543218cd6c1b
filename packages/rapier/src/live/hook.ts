import { oneForEach, type StepHooks, wrapMethods } from "truearc/adapter";
import { intendedTimestep, type Method, SOFT_FRAME, type World } from "../engine/internals.js";
import { hasSoftBodies } from "../engine/step.js";
import type { Build } from "../engine/version.js";
import { Live, type StepExtras } from "../world/live.js";
import { listenToControllers } from "./controllers.js";
import { listenToEdits } from "./edits.js";

/** What is known of a world holds only while it is hooked, so each hooking starts afresh. */
const holderOf = oneForEach((_: World): { live?: Live } => ({}));

export function liveOf(world: World, build: Build): Live {
  const holder = holderOf(world);
  holder.live ??= new Live(build, world);
  return holder.live;
}

/** With no hook left to apply a launch's force for one step, the same impulse is the nearest thing. */
function spendLoads({ world, loaded }: Live): void {
  const { timestep } = world;
  for (const { rigid, load } of loaded) {
    if (!rigid || !load) continue;
    rigid.applyImpulse({ x: load.x * timestep, y: load.y * timestep }, true);
    rigid.applyTorqueImpulse(load.torque * timestep, true);
  }
}

function stepEngine(live: Live, step: () => void, advances: boolean): void {
  const { forcedSleep, journal } = live;
  const unload = advances && live.loaded.size && live.unnoticed(() => live.applyLoads());
  forcedSleep.beginStep();
  live.locked = true;
  try {
    step();
  } finally {
    live.locked = false;
  }
  journal.endStep();
  if (hasSoftBodies(live.world)) {
    // A step bends their shapes, and may tear pieces off.
    for (const ref of live.index.update().movers)
      if (ref.type === SOFT_FRAME) ref.knownGeometry = undefined;
  }
  forcedSleep.endStep();
  if (unload) live.unnoticed(unload);
}

/** Wraps the pipeline's step, which also catches a `world.step` that the game has bound. */
export function hook(live: Live, hooks: StepHooks): () => void {
  const { world, journal } = live;
  const pipeline: { step: Method } = world.physicsPipeline as never;
  let isHooked = true;

  function step(beneath: Method, args: unknown[]): void {
    const game = args.splice(-2) as StepExtras;
    live.lastTimestep = world.timestep;
    const timestep = intendedTimestep(live.lastTimestep);
    live.usesQueue = !!game[0];
    live.usesHooks = !!game[0] && !!game[1];
    live.onQueue?.(game[0]);
    journal.catchUp();
    if (timestep) hooks.before(timestep, timestep);
    journal.catchUp();
    live.midStep = true;
    // A rule that has disposed of the last predictor has freed the tap too.
    const tap = isHooked ? live.tap : undefined;
    try {
      args.push(...(tap?.before(game, timestep > 0) ?? game));
      stepEngine(live, () => beneath.apply(pipeline, args), timestep > 0);
      tap?.after();
    } finally {
      live.midStep = live.reporting = false;
      if (!isHooked) tap?.free();
    }
    if (!timestep) return;
    live.steps++;
    hooks.after();
  }

  // Reading every shape cannot be spread over calls, so it is done now, while the level loads.
  live.index.update().fixturesIn();
  for (const ref of live.index.movers) ref.readGeometry();

  const stops = [...listenToEdits(live), ...listenToControllers(live)];
  stops.push(
    wrapMethods(pipeline, {
      step:
        (beneath) =>
        (...args) =>
          step(beneath, args),
    }),
  );
  return () => {
    for (const stop of stops) stop();
    holderOf(world).live = undefined;
    isHooked = false;
    if (world.bodies) spendLoads(live);
    if (!live.midStep) live.tap?.free();
  };
}
