import { boxTree, grown } from "truearc/adapter";
import { type Body, listed, type Part, type World } from "../engine/internals.js";
import type { Kind } from "../world/contact-book.js";
import type { Contacts } from "../world/contacts.js";
import { boxOf, nearest, tilesIn } from "../world/outlines.js";
import { collidersOf, Members, sidesMetBy } from "../world/pairs.js";
import { staticsIn } from "../world/view.js";

/** Phaser leaves two circles 1e-6 px apart, and anything else within rounding of touching. */
const TOUCHING = 1e-4;

/**
 * Enters the contacts of a step that was taken before the world was hooked, as far as flags and gaps still show
 * them. Without these, all that is at rest would seem to land in the first step.
 */
export function noteResting(world: World, contacts: Contacts): void {
  const enter = (a: Body, b: Part, kind: Kind) =>
    contacts.book.find(a, b, kind) ?? contacts.enter(a, b, kind);
  const flagged = listed(world.bodies).filter((body) => !body.touching.none || !body.blocked.none);
  const near = boxTree(flagged, boxOf);
  const pairs = collidersOf(world);

  function noteNeighbours(a: Body): void {
    const box = grown(boxOf(a), TOUCHING);
    for (const pair of pairs) {
      const kind = pair.overlapOnly ? "sensor" : "solid";
      const note = (b: Part) => {
        if (b !== a && nearest(a, b).gap < TOUCHING) enter(a, b, kind);
      };
      for (const side of sidesMetBy(pair, a)) {
        const members = new Members().add(side);
        staticsIn(world, members, box, note);
        near(box, (body) => members.movers.includes(body) && note(body));
        for (const layer of members.layers) tilesIn(layer, box, !pair.overlapOnly).forEach(note);
      }
    }
    if (!a.collideWorldBounds) return;
    const b = a.customBoundsRectangle;
    const beyond = {
      left: box[0] < b.x,
      up: box[1] < b.y,
      right: box[2] > b.right,
      down: box[3] > b.bottom,
    };
    for (const kind of ["left", "up", "right", "down"] as const)
      if (a.blocked[kind] && beyond[kind]) enter(a, b, kind);
  }

  flagged.forEach(noteNeighbours);
}
