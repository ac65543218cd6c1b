import {
  type Body,
  bodyOf,
  type Callback,
  isMover,
  type Part,
  type World,
} from "../engine/internals.js";
import type { Tile } from "../engine/scenery.js";
import type { Contacts, Trial } from "./contacts.js";

/** The methods of a World in which contacts come about. */
export type Solvers = Pick<World, "separate" | "collideSpriteVsTilesHandler" | "updateMotion">;

type Call = (this: unknown, a: unknown, b: unknown) => unknown;

/**
 * Wraps a world's solvers, which are `beneath`, so that they tell `contacts` what they do. `attends` is false for
 * calls that are no part of a step, and `ignores` true for two parts that pass through each other.
 */
export function wrapSolvers(
  world: World,
  beneath: Solvers,
  contacts: Contacts,
  attends: () => boolean,
  ignores?: (a: Body, b: Part) => boolean,
): Solvers {
  const run = (callback: Callback, context: unknown, a: unknown, b: unknown) =>
    (callback as Call).call(context, a, b);

  // The call of `separate` under way. It is kept here, since a closure for each would cost as much as the call.
  let a: Body;
  let b: Body;
  let flipped = false;
  let sensing = false;
  let decide: Callback | null | undefined;
  /** Counts the calls. The last whose bodies were let meet is `admitted`. */
  let calls = 0;
  let admitted = 0;

  const trial: Trial = (probe, first, second) => {
    const pair = (flipped ? [second, first] : [first, second]) as [Body, Body];
    probe.separate(...pair, null, null, false);
  };

  /** Phaser calls this in the place of a process callback, when it has found two bodies in each other. */
  function admit(this: unknown, first: unknown, second: unknown): boolean {
    if (ignores?.(a, b) || (decide && run(decide, this, first, second) === false)) return false;
    if (sensing) contacts.overlap(a, b);
    else if (contacts.meet(a, b, trial)) admitted = calls;
    else return false;
    return true;
  }

  return {
    separate(one, two, process, context, overlapOnly) {
      if (!attends() || !(isMover(one as Part) || isMover(two as Part)))
        return beneath.separate.call(world, one, two, process, context, overlapOnly);
      flipped = !isMover(one as Part);
      a = flipped ? two : one;
      b = flipped ? one : two;
      sensing = overlapOnly;
      decide = process;
      const call = ++calls;
      const collided = beneath.separate.call(world, one, two, admit, context, overlapOnly);
      if (admitted === call && calls === call) contacts.part();
      return collided;
    },

    collideSpriteVsTilesHandler(sprite, tiles, collided, process, context, overlapOnly, isLayer) {
      const body = bodyOf(sprite) as Body;
      if (!attends() || !isMover(body))
        return beneath.collideSpriteVsTilesHandler.call(
          world,
          sprite,
          tiles,
          collided,
          process,
          context,
          overlapOnly,
          isLayer,
        );
      let meeting = false;
      const part = () => {
        if (meeting) contacts.part();
        meeting = false;
      };
      const admitTile = (first: unknown, tile: Tile) => {
        part();
        if (ignores?.(body, tile) || (process && !run(process, context, first, tile))) return false;
        if (overlapOnly) {
          if (tile.index !== -1) contacts.overlap(body, tile);
          return true;
        }
        meeting = contacts.meet(body, tile, (probe, copy, quiet) =>
          probe.collideSpriteVsTilesHandler(
            copy,
            [quiet as Tile],
            null,
            null,
            null,
            false,
            isLayer,
          ),
        );
        return meeting;
      };
      const done = (first: unknown, tile: Tile) => {
        part();
        if (collided) run(collided, context, first, tile);
      };
      const any = beneath.collideSpriteVsTilesHandler.call(
        world,
        sprite,
        tiles,
        done,
        admitTile,
        context,
        overlapOnly,
        isLayer,
      );
      part();
      return any;
    },

    // Phaser moves the body and holds it within its bounds as soon as this returns.
    updateMotion(body, delta) {
      beneath.updateMotion.call(world, body, delta);
      if (!body.collideWorldBounds || !attends()) return;
      const { position, velocity, customBoundsRectangle: bounds } = body;
      const checked = world.checkCollision;
      const x = body.directControl ? position.x : position.x + velocity.x * delta;
      const y = body.directControl ? position.y : position.y + velocity.y * delta;
      if (x < bounds.x && checked.left) contacts.leave(body, "left", bounds);
      else if (x + body.width > bounds.right && checked.right)
        contacts.leave(body, "right", bounds);
      if (y < bounds.y && checked.up) contacts.leave(body, "up", bounds);
      else if (y + body.height > bounds.bottom && checked.down)
        contacts.leave(body, "down", bounds);
    },
  };
}
