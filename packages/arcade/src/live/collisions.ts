import type { ListenerWatch } from "truearc/adapter";
import { hasCallback } from "../engine/copy.js";
import {
  type Body,
  bodyOf,
  type Callback,
  type Pair,
  type Part,
  type Side,
  type Sprite,
  type World,
} from "../engine/internals.js";
import type { ContactBook } from "../world/contact-book.js";
import type { Contacts } from "../world/contacts.js";
import type { Phase } from "../world/controls.js";
import { wrapSolvers } from "../world/solvers.js";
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

const partOf = (value: Sprite) => (value.body ?? value) as Part;

/** A callback that tells a watch when it runs. Its arguments are sprites, bodies or tiles. */
function watched(callback: Callback, watch: ListenerWatch<Part>, book: ContactBook): Callback {
  return function (this: unknown, a, b) {
    // Phaser passes nothing for a body in a group that has no sprite.
    const first = partOf(a ?? b);
    const second = partOf(b ?? a);
    watch.before(first, second, book.lasts(first, second));
    const result = callback.call(this, a, b);
    watch.after();
    return result;
  };
}

/** A process callback that tells a watch when a tile's own callback is about to run. */
function beforeTiles(
  process: Callback | null | undefined,
  watch: ListenerWatch<Part>,
  book: ContactBook,
): Callback {
  return function (this: unknown, sprite, tile) {
    if (process && !process.call(this, sprite, tile)) return false;
    if (hasCallback(tile)) watch.before(partOf(sprite), tile, book.lasts(partOf(sprite), tile));
    return true;
  };
}

/** The live world's collision methods. They keep its contacts, and note the pairs that the game collides by hand. */
export function wrapCollisions(hook: CallWatcher, beneath: World): Partial<World> {
  const { world, hand, edits } = hook;
  /** How many colliders and calls of the game's are running. One from inside a callback is no part of the step. */
  let depth = 0;
  let byHand = false;
  const solvers = wrapSolvers(
    world,
    beneath,
    hook.contacts,
    () => hook.phase === "solving" && depth < 2,
  );
  const heard = (callback?: Callback | null) =>
    callback && hook.listenerWatch
      ? watched(callback, hook.listenerWatch, hook.contacts.book)
      : callback;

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

  return {
    updateMotion: solvers.updateMotion,
    separate(one, two, process, context, overlapOnly) {
      if (!byHand || overlapOnly || !world.intersects(one, two))
        return solvers.separate(one, two, process, context, overlapOnly);
      return edits.apartFrom([one, two], () => solvers.separate(one, two, process, context, false));
    },
    collideObjects: (object1, object2, collideCallback, processCallback, context, overlapOnly) =>
      run({ object1, object2, overlapOnly, collideCallback, processCallback }, () =>
        beneath.collideObjects.call(
          world,
          object1,
          object2,
          heard(collideCallback),
          processCallback,
          context,
          overlapOnly,
        ),
      ),
    collideSpriteVsTilesHandler(
      sprite,
      tiles,
      collideCallback,
      processCallback,
      context,
      overlapOnly,
      isLayer,
    ) {
      const collided = isLayer ? collideCallback : heard(collideCallback);
      const watch = hook.listenerWatch && tiles.some(hasCallback) ? hook.listenerWatch : undefined;
      const process = watch
        ? beforeTiles(processCallback, watch, hook.contacts.book)
        : processCallback;
      const solve = () => {
        const result = solvers.collideSpriteVsTilesHandler(
          sprite,
          tiles,
          collided,
          process,
          context,
          overlapOnly,
          isLayer,
        );
        watch?.after();
        return result;
      };
      const collide = () => (byHand ? edits.apartFrom([bodyOf(sprite) as Body], solve) : solve());
      if (isLayer) return collide();
      const object2 = tiles as unknown as Side;
      return run(
        { object1: sprite, object2, overlapOnly, collideCallback, processCallback, ofTiles: true },
        collide,
      );
    },
  };
}
