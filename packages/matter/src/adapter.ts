import type { PredictorOptions } from "truearc";
import {
  type Adapter,
  type Controls,
  fail,
  gameListens,
  type Launched,
  MATTER_BASE_DELTA,
  SpatialIndex,
} from "truearc/adapter";
import { read, spendForces } from "./engine/body-state.js";
import { stepsAsAssumed } from "./engine/check.js";
import { allBodies, allConstraints, BodyList } from "./engine/composites.js";
import { standIn } from "./engine/copy-body.js";
import { type Body, boxOf, type Composite, meets, otherIn } from "./engine/internals.js";
import type { Runtime } from "./engine/runtime.js";
import { matterStepper } from "./flight/stepper.js";
import { createGameWatch } from "./live/game-watch.js";
import { liveHookOf } from "./live/hook.js";
import { createShadow, type Recording } from "./shadow/shadow.js";
import { checkLaunch } from "./world/check-launch.js";
import { applyLaunch, bodyControls, holds, releasePointers } from "./world/controls.js";
import { heardEnds } from "./world/listeners.js";
import { outlinesOf } from "./world/outlines.js";
import { MatterView } from "./world/view.js";

const BEFORE_SOLVE = {
  step: 1,
  reason: {
    cause: "listener",
    message:
      "The game's beforeSolve listener runs in the middle of every step, and a prediction does not run it. If it changes no body, pass trustListeners: true to createPredictor. Otherwise write it as a rule.",
  },
} as const;

export function matterAdapter(
  runtime: Runtime,
  options: Pick<PredictorOptions, "trustListeners">,
  recording?: Recording,
): Adapter<Body> {
  const { engine, framework } = runtime;
  const hook = liveHookOf(engine, runtime.matter);
  const { midStep } = hook;
  const bodyList = new BodyList(engine);
  const index = new SpatialIndex<Body>(boxOf);
  let passesProbe: boolean | undefined;
  // Looked up once in each call, which may describe thousands of flights.
  let runsGameCode = true;
  const ends = new WeakMap<Body, Body[]>();

  /** A step that only looks like Matter's own counts as the game's code. */
  function findGameCode(model: Body): boolean {
    if (runtime.runsGameCode(model)) return true;
    passesProbe ??= stepsAsAssumed(runtime, model, matterStepper);
    return !passesProbe;
  }

  /** Whether more than its free flight happens to a body, even with nothing near it. */
  function needsEngine(body: Body, launch: Launched | undefined): boolean {
    const isLeft = (other: Body) =>
      launch?.from || !bodyList.has(other) || !meets(body, boxOf(other));
    return (
      runsGameCode ||
      // While time stands still, no pair expires, and each goes on pushing wherever its bodies are.
      !engine.timing.timeScale ||
      !!body.wrapBounds ||
      bodyList.twice.has(body) ||
      !!ends.get(body)?.some(isLeft) ||
      allConstraints(engine.world).some((constraint) => holds(constraint, body))
    );
  }

  function toBody(value: unknown): Body | undefined {
    const body = (framework?.bodyOf(value) ?? value) as Body | undefined;
    return body?.type === "body" && body.positionPrev ? body.parent : undefined;
  }

  const controls: Controls<Body> = {
    ...bodyControls(runtime, engine),
    bodies: () => allBodies(engine.world),
    // A Matter body does not know its world, so one of another engine looks like one not yet added.
    membership: (body) => (bodyList.has(body) ? "in" : "out"),
    launch(body, launch) {
      applyLaunch(runtime, body, launch);
      if (!bodyList.has(body)) runtime.add(body);
    },
    release(body) {
      for (const constraint of releasePointers(allConstraints(engine.world), body))
        runtime.remove(constraint);
    },
    remove: (body) => runtime.remove(body),
  };

  return {
    world: engine,
    unitsPerSecond: 1000,
    timestep: runtime.delta,
    launch: controls.launch,
    membership: controls.membership,
    toBody,
    ended: framework?.ended,
    gameObjectOf: (body) => body.gameObject ?? undefined,

    membersOf(value) {
      const composite = value as Composite | undefined;
      if (composite?.type === "composite") return allBodies(composite);
      return framework?.childrenOf(value)?.flatMap((child) => toBody(child) ?? []);
    },

    check(body, launch) {
      checkLaunch(runtime, body, launch);
      runsGameCode = findGameCode(body);
      bodyList.refresh();
      if (!options.trustListeners) ends.set(body, heardEnds(runtime, body));
    },

    describe(source, launch, delta) {
      const body = standIn(source);
      if (midStep()) spendForces(body);
      if (launch) applyLaunch(runtime, body, launch);
      return matterStepper(runtime, body, delta, needsEngine(source, launch));
    },

    copy: {
      bodies: controls.bodies,
      read,
      outlines: outlinesOf,
      createShadow: () => createShadow(runtime, midStep, recording),
    },

    islands: {
      view(timestep, subject) {
        const gameCode = findGameCode(subject);
        const view = new MatterView(engine, bodyList, index, timestep, hook.timestamp(), gameCode);
        view.fingerprints = recording?.fingerprints(view);
        return view;
      },
    },

    live: {
      controls,
      speedUnit: 1000 / MATTER_BASE_DELTA,
      lastTimestep: () => hook.delta() || runtime.likelyDelta(),
      midStep,
      hook: hook.hook,
      listen: hook.listen,
      game: createGameWatch(runtime, hook),
      get timestepAdvice() {
        return runtime.timestepAdvice();
      },
      doubtAhead: () =>
        !options.trustListeners && gameListens(engine.events, "beforeSolve")
          ? BEFORE_SOLVE
          : undefined,
      drivable: (body) =>
        body.isStatic ||
        !bodyList.twice.has(body) ||
        fail(
          "conflict",
          "The body is in the world twice, so Matter moves it twice in each step. Take it out once.",
        ),
      touching: (body) =>
        engine.pairs.list.flatMap((pair) =>
          pair.isActive && !pair.isSensor && !hook.passed(pair) ? (otherIn(pair, body) ?? []) : [],
        ),
    },
  };
}
