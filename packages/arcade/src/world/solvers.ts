import {
  type Body,
  bodyOf,
  type Callback,
  isMover,
  type Part,
  type World,
} from "../engine/internals.js";
import type { Tile } from "../engine/scenery.js";
import type { Contacts, Meeting } from "./contacts.js";
import { isEmbedded } from "./outlines.js";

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

  let reached = false;
  const reach = () => {
    reached = true;
  };

  /** The same as `separateHeard` for a game with no rules, which should not pay for them: it only keeps the book. */
  function separateQuietly(one: Body, two: Body, a: Body, b: Body): boolean {
    const { position: p, velocity: v } = a;
    const { position: q, velocity: w } = b;
    const { x: px, y: py } = p;
    const { x: vx, y: vy } = v;
    const { x: qx, y: qy } = q;
    const { x: wx, y: wy } = w;
    reached = false;
    const collided = beneath.separate.call(world, one, two, reach, null, false);
    const first = p.x !== px || p.y !== py || v.x !== vx || v.y !== vy;
    const second = isMover(b) && (q.x !== qx || q.y !== qy || w.x !== wx || w.y !== wy);
    if (first || second || (reached && isEmbedded(a, b))) contacts.enter(a, b, "solid");
    return collided;
  }

  const separateHeard: World["separate"] = (one, two, process, context, overlapOnly) => {
    const flipped = !isMover(one as Part);
    const a = flipped ? two : one;
    const b = flipped ? one : two;
    let meeting: Meeting | undefined;
    const admit = (first: unknown, second: unknown) => {
      if (ignores?.(a, b) || (process && run(process, context, first, second) === false))
        return false;
      if (overlapOnly) {
        contacts.overlap(a, b);
        return true;
      }
      meeting = contacts.meet(a, b, (probe, first, second) => {
        const pair = (flipped ? [second, first] : [first, second]) as [Body, Body];
        probe.separate(...pair, null, null, false);
      });
      return !!meeting;
    };
    const collided = beneath.separate.call(world, one, two, admit, context, overlapOnly);
    if (meeting) contacts.part(meeting);
    return collided;
  };

  return {
    separate(one, two, process, context, overlapOnly) {
      if (!world.intersects(one, two)) return false;
      const flipped = !isMover(one as Part);
      const a = flipped ? two : one;
      const b = flipped ? one : two;
      if (!attends() || !isMover(a))
        return beneath.separate.call(world, one, two, process, context, overlapOnly);
      if (!(contacts.listener || ignores || process || overlapOnly))
        return separateQuietly(one, two, a, b);
      return separateHeard(one, two, process, context, overlapOnly);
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
      let meeting: Meeting | undefined;
      const part = () => {
        if (meeting) contacts.part(meeting);
        meeting = undefined;
      };
      const admit = (first: unknown, tile: Tile) => {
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
        return !!meeting;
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
        admit,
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
