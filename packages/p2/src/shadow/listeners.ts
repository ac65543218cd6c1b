// Where the game's contact listeners would run. A shadow never runs them.
import { listenerRuns, type Reason } from "truearc/adapter";
import type { Overlap, World } from "../engine/internals.js";
import { asPhaser, type PhaserPhysics, type Signals } from "../engine/phaser.js";
import { listenersOf } from "../engine/version.js";

/** The game's listeners to one event. */
export interface Listening {
  readonly reason: Reason;
  /** The pairs that the event told of in a world's last step. */
  pairs(world: World): readonly Overlap[];
  /** Which of those reach the game's code. Default: all. */
  hears?(pair: Overlap): unknown;
}

const contacts = ({ narrowphase }: World) => narrowphase.contactEquations;

function listening(event: string, pairs: Listening["pairs"]): [string, Listening] {
  return [event, { reason: listenerRuns(`The game's ${event} listener`), pairs }];
}

const EVENTS = [
  listening("beginContact", ({ overlapKeeper }) => overlapKeeper.getNewOverlaps()),
  listening("endContact", ({ overlapKeeper }) => overlapKeeper.getEndOverlaps()),
  listening("impact", (world) => contacts(world).filter(({ firstImpact }) => firstImpact)),
  listening("preSolve", contacts),
  // It may take any pair out of the list, but that shows only in one that would have touched.
  listening("postBroadphase", contacts),
];

const PHASER_FILTER: Reason = {
  cause: "listener",
  message:
    "The game's postBroadphase callback decides whether this contact happens, and a prediction does not run it. Use collision groups, or say the same in a rule's onContact.",
  decides: true,
};

function hasImpactCallback({ bodyA, bodyB, shapeA, shapeB }: Overlap): unknown {
  const [a, b] = [bodyA.parent, bodyB.parent];
  if (!a?._bodyCallbacks || !b?._bodyCallbacks) return false;
  return (
    a._bodyCallbacks[bodyB.id] ||
    b._bodyCallbacks[bodyA.id] ||
    a._groupCallbacks[shapeB.collisionGroup] ||
    b._groupCallbacks[shapeA.collisionGroup]
  );
}

/** Phaser CE's own listeners only pass an event on, to signals and callbacks that the game may not have. */
function throughPhaser(phaser: PhaserPhysics, event: string, all: Listening): Listening[] {
  if (event === "impact") return [{ ...all, hears: hasImpactCallback }];
  if (event === "postBroadphase")
    return phaser.postBroadphaseCallback ? [{ ...all, reason: PHASER_FILTER }] : [];
  const signal = event === "beginContact" ? "onBeginContact" : "onEndContact";
  const heard = (owner?: Signals | null) => owner?.[signal]?.getNumListeners();
  if (heard(phaser)) return [all];
  return [{ ...all, hears: ({ bodyA, bodyB }) => heard(bodyA.parent) || heard(bodyB.parent) }];
}

/** What the game listens to in the live world as it is now. */
export function gameListeners(live: World): Listening[] {
  const table = listenersOf(live);
  return EVENTS.flatMap(([event, all]) => {
    const listeners = table[event] ?? [];
    if (!listeners.length || (event === "impact" && !live.emitImpactEvent)) return [];
    // p2 0.7 keeps a listener's `this` on the function.
    const phaser = asPhaser(Reflect.get(listeners[0], "context"));
    const forwards =
      phaser && listeners.every((each) => each === Reflect.get(phaser, `${event}Handler`));
    return forwards ? throughPhaser(phaser, event, all) : [all];
  });
}
