import { blankKinematics, type Recorder, type Shadow } from "truearc/adapter";
import type { Body, EventQueue } from "../engine/internals.js";
import { controlsOf } from "../world/controls.js";
import type { Live } from "../world/live.js";
import type { RapierView } from "../world/view.js";
import type { CopyRef } from "./copy-ref.js";
import { OpenShadow, type StepCheck } from "./open-shadow.js";
import type { Skipper } from "./skipper.js";

/** What the full entry adds to a shadow. */
export interface ShadowParts {
  recorderOf(current: () => OpenShadow, refOf: (copy: Body) => CopyRef): Recorder<Body>;
  sideChannelsOf(shadow: OpenShadow): StepCheck;
  /** It needs the side channels, which tell when a skipped step has mattered. */
  skipperOf(shadow: OpenShadow): Skipper | undefined;
}

/** Each opening restores a snapshot and each closing frees it. Only the event queue is kept between. */
export function createShadow(live: Live, parts?: ShadowParts): Shadow<Body> {
  const queue: EventQueue = new live.build.rapier.EventQueue(true);
  let open: OpenShadow | undefined;
  /** What was in use when WASM trapped cannot be freed, and trying would hide the error. */
  let trapped = false;
  let skipper: Skipper | undefined;

  function current(): OpenShadow {
    skipper?.catchUp();
    return open as OpenShadow;
  }

  function refOf(copy: Body): CopyRef {
    current();
    return copy as unknown as CopyRef;
  }

  const controls = controlsOf(
    () => current().copy,
    refOf,
    () => [...current().movers].flatMap(([body, { enabled }]) => (enabled ? body : [])),
  );

  return {
    controls: {
      ...controls,
      // The core asks this in every step, and no skipped one changes it.
      membership: (copy) => (skipper?.isBehind(copy) ? "in" : controls.membership(copy)),
      clearForce(copy) {
        refOf(copy).forced = true;
        controls.clearForce?.(copy);
      },
    },

    read(copy, into = blankKinematics()) {
      const state = refOf(copy).read();
      into.x = state.x;
      into.y = state.y;
      into.vx = state.vx;
      into.vy = state.vy;
      into.angle = state.angle;
      into.spin = state.spin;
      return into;
    },

    launch(copy, launch) {
      current().doubts.launched = true;
      controls.launch(copy, launch);
    },

    add: (body) => current().pruner.accept(body),
    copyOf: (body) => current().copy.findOrGone(body) as unknown as Body,

    open(view, movers, host) {
      open = new OpenShadow(live, view as RapierView, movers, host, queue);
      if (parts) open.checks.push(parts.sideChannelsOf(open));
      skipper = parts?.skipperOf(open);
    },

    skipStep: (_, next) => !!skipper?.skip(next),

    step() {
      try {
        current().step();
      } catch (error) {
        trapped = (error as Error | undefined)?.name === "RuntimeError";
        throw error;
      }
    },

    close() {
      if (!trapped) open?.copy.world.free();
      open = skipper = undefined;
    },

    free: () => trapped || queue.free(),
    recorder: parts?.recorderOf(current, refOf),
  };
}
