import type { ListenerWatch } from "truearc/adapter";
import {
  type Body,
  bodyOf,
  type Callback,
  CONTACT_EVENTS,
  hasCallback,
  isTile,
  type Pair,
  type Part,
  type World,
} from "../engine/internals.js";
import type { Contacts } from "../world/contacts.js";
import type { Phase } from "../world/controls.js";
import { Solvers } from "../world/solvers.js";
import type { Edits } from "./edits.js";
import type { HandPairs } from "./hand-pairs.js";

/** What follows the live world's frames, and is told of the collisions in them. */
export interface CallWatcher {
  phase: Phase | "by hand";
  readonly world: World;
  readonly inFrame: boolean;
  readonly contacts: Contacts;
  readonly hand: HandPairs;
  readonly edits: Edits;
  readonly listenerWatch?: ListenerWatch<Part>;
  endUnlessWaiting(): void;
}

/** The live world's collision methods. They keep its contacts, and note the pairs that the game collides by hand. */
export function wrapCollisions(hook: CallWatcher, beneath: World): Partial<World> {
  const { world, hand, edits, contacts } = hook;
  /** How many colliders and calls of the game's are running. One from inside a callback is no part of the step. */
  let depth = 0;
  let byHand = false;
  const attends = () => hook.phase === "solving" && depth < 2;

  /** Tells the watch that the game's code is about to hear of the last meeting, which `mayBegin` a contact yet. Gives the watch if it was told. */
  function warn(mayBegin = false): ListenerWatch<Part> | undefined {
    if (!attends() || !contacts.a) return undefined;
    hook.listenerWatch?.before(contacts.a, contacts.b, !(contacts.hasBegun ?? mayBegin));
    return hook.listenerWatch;
  }

  function watched(callback: Callback): Callback {
    if (!callback || !hook.listenerWatch) return callback;
    return function (this: unknown, a, b) {
      const watch = warn();
      callback.call(this, a, b);
      watch?.after();
    };
  }

  let tileWatch: ListenerWatch<Part> | undefined;
  const solvers = new Solvers(world, beneath, contacts, {
    admits(_mover, other) {
      // A tile's own callback comes next.
      if (hook.listenerWatch && isTile(other) && hasCallback(other)) tileWatch = warn(true);
      return true;
    },
  });

  /** A call of the game's that follows a step in its frame counts as part of that step, and any other of the next. */
  function run(pair: Pair, collide: () => boolean): boolean {
    const { phase, inFrame } = hook;
    const outside = phase === "by hand" || phase === "between";
    if (outside && (!inFrame || world.stepsLastFrame)) {
      (inFrame ? hand.callsAfterStep : hand.callsBeforeStep).done.push(pair);
      hook.phase = "solving";
    }
    const outer = byHand;
    byHand = outside && !depth;
    depth++;
    try {
      return collide();
    } finally {
      depth--;
      byHand = outer;
      if (phase === "by hand" && hook.phase === "solving") hook.endUnlessWaiting();
      else hook.phase = phase;
    }
  }

  const separate: World["separate"] = (one, two, process, context, overlapOnly) =>
    attends()
      ? solvers.separate(one, two, process, context, overlapOnly)
      : beneath.separate.call(world, one, two, process, context, overlapOnly);

  const collideTiles: World["collideSpriteVsTilesHandler"] = (...call) => {
    if (!attends()) return beneath.collideSpriteVsTilesHandler.apply(world, call);
    const collided = solvers.collideTiles(...call);
    tileWatch?.after();
    tileWatch = undefined;
    return collided;
  };

  return {
    updateMotion(body, delta) {
      beneath.updateMotion.call(world, body, delta);
      if (body.collideWorldBounds && attends()) solvers.checkBounds(body, delta);
    },
    separate(one, two, process, context, overlapOnly) {
      if (!byHand || overlapOnly || !world.intersects(one, two))
        return separate(one, two, process, context, overlapOnly);
      return edits.apartFrom([one, two], separate.bind(null, one, two, process, context, false));
    },
    collideObjects(object1, object2, collideCallback, ...handling) {
      const [processCallback, , overlapOnly] = handling;
      return run({ object1, object2, overlapOnly, collideCallback, processCallback }, () =>
        beneath.collideObjects.call(world, object1, object2, watched(collideCallback), ...handling),
      );
    },
    collideSpriteVsTilesHandler(object1, tiles, collideCallback, ...rest) {
      const [processCallback, , overlapOnly, isLayer] = rest;
      // With a layer, this is part of a call of `collideObjects`.
      const collided = isLayer ? collideCallback : watched(collideCallback);
      const solve = () => collideTiles(object1, tiles, collided, ...rest);
      const collide = () => (byHand ? edits.apartFrom([bodyOf(object1) as Body], solve) : solve());
      if (isLayer) return collide();
      const pair = { object1, object2: [], tiles, overlapOnly, collideCallback, processCallback };
      return run(pair, collide);
    },
    emit(event, ...values) {
      if (event === "worldstep" && hook.phase === "solving") hook.endUnlessWaiting();
      const watch = hook.listenerWatch && CONTACT_EVENTS.includes(event) ? warn() : undefined;
      const heard = beneath.emit.call(world, event, ...values);
      watch?.after();
      return heard;
    },
  };
}
