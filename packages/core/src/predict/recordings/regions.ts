// Where an island may get to if its recording is not quite right. A path that enters that region simulates it.
import type { Stepper } from "../../flight/stepper.js";
import { type Box, emptyBox, extend, grown, overlap } from "../../math/box.js";
import { crossing, edgesOf } from "../../math/outline.js";
import { boundsOf } from "../../math/outline-bounds.js";
import { distance, norm } from "../../math/vector.js";
import type { GameView } from "../game-view.js";
import type { RecordedIsland } from "./islands.js";

/** An island that is off in its last bits is given this share of its bodies' longest journey to stray. */
const STRAY = 0.5;

/** In another run of the same collisions, a body may get this many times as fast as any in the recording. */
const LUCKY_SPEED = 1.5;

/** Rays that look for walls all round an island. */
const RAYS = 64;

const sizeOf = (box: Box) => Math.max(box[2] - box[0], box[3] - box[1]);

/** The box around an island up to `end`, with room to stray. One that is in doubt has a whole journey's. */
export function regionOf<B>({ members }: RecordedIsland<B>, now: number, end: number): Box {
  const region = emptyBox();
  let margin = 0;
  for (const { swept, doubt } of members) {
    const start = swept.enclose(emptyBox(), now + 1, now + 1);
    const whole = swept.enclose(emptyBox(), now + 1, end);
    const share = doubt && doubt.step > now ? 1 : STRAY;
    extend(region, ...whole);
    for (let side = 0; side < 4; side++)
      margin = Math.max(margin, share * Math.abs(whole[side] - start[side]) || 0);
  }
  return grown(region, margin);
}

/** A box that holds the `regionOf` every island that stays within `hull`. No journey is longer than that. */
export function regionAround(hull: Box): Box {
  return grown(hull, sizeOf(hull));
}

/** Where a body that is thrown out of a box at some speed can be within some steps, if nothing stops it. */
export function rangeOf(box: Box, speed: number, steps: number, { scheme, gravity }: Stepper): Box {
  const stride = LUCKY_SPEED * speed * Math.abs(scheme.c);
  const range: Box = [...box];
  for (const [axis, g] of [gravity.x, gravity.y].entries()) {
    const pull = Math.abs(g * scheme.b * scheme.c);
    const against = Math.min(stride * steps, (stride * stride) / (2 * pull) || 0);
    const along = stride * steps + (pull * steps * steps) / 2;
    range[axis] -= g < 0 ? along : against;
    range[axis + 2] += g < 0 ? against : along;
  }
  return range;
}

/** The speed of an island's fastest body that no joint holds, if that is enough to lift it by its own size. Otherwise 0. */
export function livelinessOf<B>(game: GameView<B>, { members }: RecordedIsland<B>): number {
  let top = 0;
  for (const member of members) {
    if (member.topSpeed <= top || game.binding.membership(member.body) !== "in") continue;
    member.liftingSpeed ??= liftingSpeedOf(game, member.body);
    if (LUCKY_SPEED * member.topSpeed > member.liftingSpeed) top = member.topSpeed;
  }
  return top;
}

function liftingSpeedOf<B>({ view, binding }: GameView<B>, body: B): number {
  const { scheme, gravity, constrained } = binding.stepper(body, undefined, view.timestep);
  const pull = Math.abs(norm(gravity.x, gravity.y) * scheme.b * scheme.c);
  return constrained
    ? Infinity
    : Math.sqrt(2 * pull * sizeOf(view.bounds(body))) / Math.abs(scheme.c);
}

/**
 * The box that fixed walls keep an island in, if there is one. Every ray from one of its bodies has to end on a
 * wall near `region`, and each on one that touches the last.
 */
export function enclosureOf<B>(
  game: GameView<B>,
  { members }: RecordedIsland<B>,
  region: Box,
): Box | undefined {
  const { view, binding } = game;
  const around = regionAround(region);
  const bodies = new Set<B>();
  view.near(around, (body) => game.isFixed(body) && bodies.add(body));
  const walls = [...bodies]
    .flatMap((body) => binding.copy.outlines(body))
    .map((outline) => ({ edges: edgesOf(outline), box: grown(boundsOf([outline]), view.slack) }));
  const centre = binding.copy.read(members[0].body);
  const length = sizeOf(around);
  const enclosure = emptyBox();
  let last: Box | undefined;
  for (let ray = 0; ray <= RAYS; ray++) {
    const angle = (2 * Math.PI * ray) / RAYS;
    let end = { x: centre.x + length * Math.cos(angle), y: centre.y + length * Math.sin(angle) };
    let nearest: Box | undefined;
    for (const { edges, box } of walls) {
      for (const edge of edges) {
        const point = crossing(edge, centre, end)?.point;
        if (point && distance(point, centre) < distance(end, centre)) [end, nearest] = [point, box];
      }
    }
    if (!nearest || (last && !overlap(last, nearest))) return undefined;
    last = nearest;
    extend(enclosure, end.x, end.y, end.x, end.y);
  }
  return enclosure;
}
