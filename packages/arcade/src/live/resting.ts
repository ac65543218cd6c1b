import { grown } from "truearc/adapter";
import { type Body, isMover, listed, type Part, type World } from "../engine/internals.js";
import type { ContactBook } from "../world/contact-book.js";
import type { Kind } from "../world/held.js";
import { boxOf, nearest, WALLS, type Wall } from "../world/outlines.js";
import { ArcadeView } from "../world/view.js";

/** Phaser leaves two circles 1e-6 px apart, and anything else within rounding of touching. */
const TOUCHING = 1e-4;

/**
 * Enters the contacts of a step that was taken before the world was hooked, as far as flags and gaps still show
 * them. Without these, all that is at rest would seem to land in the first step.
 */
export function noteResting(world: World, book: ContactBook): void {
  const view = new ArcadeView(world, { afterStep: [], beforeStep: [] }, 0);
  const isFlagged = (body: Body) => !body.touching.none || !body.blocked.none;
  for (const a of listed(world.bodies).filter(isFlagged)) {
    const enter = (b: Part, kind: Kind) => book.find(a, b, kind) ?? book.enter(a, b, kind);
    const box = grown(boxOf(a), TOUCHING);
    for (const [i, members] of view.partnersOf(a).entries()) {
      view.among(members, box, !i, (b) => {
        const named = !isMover(b) || (isFlagged(b) && members.movers.includes(b));
        if (b !== a && named && nearest(a, b).gap < TOUCHING) enter(b, i ? "sensor" : "solid");
      });
    }
    const bounds = a.customBoundsRectangle;
    for (const [i, wall] of (Object.keys(WALLS) as Wall[]).entries()) {
      const { axis, edge, normal } = WALLS[wall];
      const beyond = (box[i] - bounds[edge]) * normal[axis] > 0;
      if (a.collideWorldBounds && a.blocked[wall] && beyond) enter(bounds, wall);
    }
  }
}
