import type { Body } from "./internals.js";
import type { Member } from "./member.js";
import type { Places } from "./spatial-index.js";

/** A mover's surroundings reach this many px beyond its box, which a slow one takes many steps to cross. */
const MARGIN = 24;

let seeker: Member;
let members: ReadonlyMap<Body, Member>;

function note(body: Body): void {
  if (members.get(body)?.fixed !== false) seeker.neighbours.push(body);
}

/** Makes sure that a mover's `neighbours` has each live body that its box meets, other than the movers in `held`. */
export function findNeighbours(
  mover: Member,
  places: Places,
  withActive: boolean,
  held: ReadonlyMap<Body, Member>,
): void {
  const { box, surroundings: around, neighbours } = mover;
  const inside =
    box[0] >= around[0] && box[1] >= around[1] && box[2] <= around[2] && box[3] <= around[3];
  if (inside && mover.edition === places.edition) return;
  for (let side = 0; side < 4; side++) around[side] = box[side] + (side < 2 ? -MARGIN : MARGIN);
  while (neighbours.length) neighbours.pop();
  mover.edition = places.edition;
  seeker = mover;
  members = held;
  places.still(around, note);
  if (withActive) places.active(around, note);
  seeker = members = undefined as never;
}
