import {
  type ListenerWatch,
  type LiveTier,
  oneForEach,
  type Reason,
  type StepHooks,
  wrapMethods,
} from "truearc/adapter";
import { type Body, STATIC, type World, type WorldEvent } from "../engine/internals.js";
import { holds, listenersOf } from "../engine/version.js";
import { ContactReporter } from "../world/contacts.js";
import { liveControls } from "../world/controls.js";
import { midStepScanOf, scanOf, settingsOf, watchEvent } from "./game-watch.js";

const WRAPPED_STEP: Reason = {
  cause: "game-code",
  message:
    "The game has given the world an internalStep of its own, and a prediction does not run it. Move its code to a postStep listener.",
};

const STEERED_IN_MID_STEP: Reason = {
  cause: "steered",
  message:
    "A preSolve or postBroadphase listener changes bodies in mid-step, where a prediction cannot follow. Move that code to a postStep listener or a rule.",
};

export interface P2Live extends LiveTier<Body> {
  /** How often a body has left the world. Coming back puts it last in every order. */
  removalsOf(body: Body): number;
}

/**
 * The hook in one live world's steps, which all of its predictors share. It wraps `emit`, so that it comes before and
 * after all of the game's listeners, whatever the game does to those. If the game puts a method of its own in the
 * place of one wrapper, the other hooks in again.
 */
export const liveTier = oneForEach((world: World): P2Live => {
  const contacts = new ContactReporter(world, (body) => body);
  const midStepEdits = midStepScanOf(world);
  let removals: WeakMap<Body, number> | undefined;
  let hooks: StepHooks | undefined;
  let watch: ListenerWatch<Body> | undefined;
  let stepWrapper: unknown;
  let emitWrapper: unknown;
  let unwrapStep: (() => void) | undefined;
  let unwrapEvents: (() => void) | undefined;
  /** `lastTimeStep` starts at 1/60, which says nothing until a step has really run. */
  let stepped = false;
  let begun = false;
  /** True if a wrapper of the game's lies beneath ours, where what it does to bodies cannot be seen. */
  let hidesGameCode = false;
  let editedInMidStep = false;

  const removalsOf = (body: Body) => removals?.get(body) ?? 0;

  /** p2 has no event before a step. */
  function wrapStep(): void {
    unwrapStep?.();
    hidesGameCode = Object.hasOwn(world, "internalStep");
    unwrapStep = wrapMethods(world, {
      internalStep: (beneath) => (dt) => {
        if (world.emit !== emitWrapper) wrapEvents();
        stepped = begun = true;
        editedInMidStep = false;
        if (dt) hooks?.before(dt, dt);
        beneath.call(world, dt);
      },
    });
    stepWrapper = world.internalStep;
  }

  function wrapEvents(): void {
    unwrapEvents?.();
    unwrapEvents = wrapMethods(world, {
      emit: (beneath) => (event) => emit(event, beneath),
      // p2 emits this event only if it is listened to.
      has: (beneath) => (type, listener) =>
        (!!contacts.listener && type === "beginContact" && !listener) ||
        beneath.call(world, type, listener),
    });
    emitWrapper = world.emit;
  }

  function endStep(): void {
    if (!begun && world.internalStep !== stepWrapper) wrapStep();
    begun = false;
    if (world.lastTimeStep) hooks?.after();
  }

  function noteEdit(body: Body): void {
    editedInMidStep ||= !world.narrowphase.contactEquations.some((each) => holds(each, body));
  }

  function emit(event: WorldEvent, beneath: World["emit"]): World {
    const { type } = event;
    if (contacts.listener) contacts.hear(event);
    if (type === "postStep") endStep();
    if (type === "removeBody") {
      removals ??= new WeakMap();
      removals.set(event.body, removalsOf(event.body) + 1);
    }
    if (!listenersOf(world)[type]?.length) return beneath.call(world, event);

    // These two come in every step, with or without a contact, so a game may steer bodies from them.
    const maySteer = type === "postBroadphase" || type === "preSolve";
    if (maySteer) midStepEdits.mark();
    const endWatch = watch && watchEvent(watch, event);
    beneath.call(world, event);
    endWatch?.();
    if (maySteer) midStepEdits.since(noteEdit);
    return world;
  }

  return {
    removalsOf,
    controls: liveControls(world),
    speedUnit: 1,
    midStep: () => world.stepping,
    drivable: (body) => body.type !== STATIC,
    lastTimestep: () =>
      ((world.time > 0 || world.stepping || stepped) && world.lastTimeStep) || undefined,

    doubtAhead() {
      if (hidesGameCode) return { step: 1, reason: WRAPPED_STEP };
      return editedInMidStep ? { step: 1, reason: STEERED_IN_MID_STEP } : undefined;
    },

    hook(given) {
      hooks = given;
      wrapStep();
      wrapEvents();
      return () => {
        unwrapEvents?.();
        unwrapStep?.();
        hooks = unwrapStep = unwrapEvents = undefined;
      };
    },

    listen(listener) {
      contacts.listener = listener;
      return () => {
        contacts.listener = undefined;
      };
    },

    touching: (body) =>
      world.narrowphase.contactEquations
        .filter((each) => each.enabled && holds(each, body))
        .map(({ bodyA, bodyB }) => (bodyA === body ? bodyB : bodyA)),

    game: {
      edits: scanOf(world),
      forceOn: ({ force, angularForce }) => ({ x: force[0], y: force[1], torque: angularForce }),
      settingsOf,
      settings: () => world.gravity[0] + Math.E * world.gravity[1],

      watchListeners(given) {
        watch = given;
        return () => {
          watch = undefined;
        };
      },
    },
  };
});
