import { velocityOf } from "../../flight/track.js";
import { Weights } from "../../flight/weights.js";
import { type Box, grown } from "../../math/box.js";
import { boxTree } from "../../math/box-tree.js";
import { distanceTo, type Edge, edgesOf, nearestOn } from "../../math/outline.js";
import { clamp, dot, minus, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import { speedOf } from "../arcs/arc.js";
import type { Course } from "../course.js";
import { deflects, OVERRUN } from "../hits.js";

/** A sketch goes straight for this many seconds at a time, and for at least this share of that. */
const STRIDE_SECONDS = 1 / 8;
const LEAST_SHARE = 1 / 16;

/** A stride costs about this share of a simulated step. */
const STRIDE_WORK = 1 / 8;

/** The body touches a wall once it is within this many times its reach, which takes at most this many iterations. */
const TOUCHING = 1.01;
const ITERATIONS = 8;

/** A bounce shows what a wall does if this share of the speed goes into it. */
const HEAD_ON = 1 / 3;

/** A wall's edge. The body's centre stays `reach` away from it. */
interface Wall<B> extends Edge {
  body: B;
  reach: number;
}

function boxOf(a: Vec, b: Vec): Box {
  return [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y)];
}

/** The share of a move after which the body touches a wall, by Newton's method. Over 1 if it does not. */
function shareUntil(wall: Wall<unknown>, from: Vec, move: Vec): number {
  for (let i = 0, share = 0; i < ITERATIONS && share <= 1; i++) {
    const centre = plus(from, move, share);
    const inward = minus(nearestOn(wall, centre), centre);
    const gap = speedOf(inward);
    const closing = dot(move, inward) / gap;
    if (!(closing > 0)) break;
    if (gap < TOUCHING * wall.reach) return share;
    share += (gap - wall.reach) / closing;
  }
  return Infinity;
}

/**
 * Rough flights that cost about a fiftieth of real ones: the closed form, with bounces off the bodies as they
 * stand. They only tell which launches are worth a real flight, and they learn from those.
 */
export class Sketch<B> {
  private readonly bodies: B[];
  private readonly near: (box: Box, visit: (wall: Wall<B>) => void) => void;
  private readonly stride: number;
  private readonly weights: Weights;
  /** The shares of its speed across a wall and along it that the body keeps: on any, and on those that it has struck. */
  private usual = [1, 1];
  private readonly kept = new Map<B, number[]>();

  /** It follows flights for some `steps`, among the bodies within `range` of the start. */
  constructor(
    private readonly course: Course<B>,
    private readonly steps: number,
    range: number,
  ) {
    const { launcher, around, goal } = course;
    const bodies = around.bodiesNear(launcher.start, range).filter((body) => body !== goal.body);
    const walls = bodies.flatMap((body) =>
      around.outlines(body).flatMap((outline) => {
        const reach = outline.radius + (around.innerRadius || launcher.radius);
        return edgesOf(outline).map(({ from, to }) => ({ from, to, body, reach }));
      }),
    );
    this.bodies = bodies;
    this.near = boxTree(walls, ({ from, to, reach }) => grown(boxOf(from, to), reach));
    this.stride = launcher.toSteps(STRIDE_SECONDS);
    this.weights = new Weights().set(launcher.stepper.scheme, this.stride);
  }

  /** Whether some of those bodies are on their way somewhere else. Telling that takes flights. */
  hasMovers(): boolean {
    const { launcher, around } = this.course;
    return this.bodies.some((body) => {
      const speed = speedOf(velocityOf(launcher.moment.read(body)));
      // A body in a stack has a speed too, and only trembles.
      const mayLeave =
        launcher.stride(speed) * this.steps > launcher.radius || around.isDriven(body);
      return mayLeave && !around.stays(body);
    });
  }

  /** Takes note of a real flight's first bounce, if that is head-on enough and clear enough of the next. */
  learn({ hits, track, steps }: PathBuffer<B>): void {
    const { acceleration, stepper } = this.course.launcher;
    const [hit, next] = hits.filter(deflects);
    if (!hit || hit.step < OVERRUN || hit.step + OVERRUN > (next?.step ?? steps)) return;
    const { body, normal } = hit;
    // Some engines take a few steps over a bounce.
    const [before, after] = [-OVERRUN, OVERRUN].map((off) =>
      plus(velocityOf(track.get(hit.step + off)), acceleration, -off * stepper.scheme.b),
    );
    const [into, outOf] = [dot(before, normal), dot(after, normal)];
    if (-into < HEAD_ON * speedOf(before)) return;
    const [along, onward] = [plus(before, normal, -into), plus(after, normal, -outOf)];
    const share = dot(onward, along) / dot(along, along) || 1;
    this.usual = [Math.max(0, -outOf / into), clamp(share, 0, 1)];
    this.kept.set(body, this.usual);
  }

  /** About how near a launch comes to the mark while it has bounced as often as is asked. */
  gapOf(launch: Vec): number {
    const { launcher, goal, constraint, minBounces, bounces } = this.course;
    const { acceleration, start, barrel } = launcher;
    const { moveByVelocity, moveByConstant, speedByVelocity, speedByConstant } = this.weights;
    const fall = plus(ZERO, acceleration, moveByConstant);
    const pull = plus(ZERO, acceleration, speedByConstant);
    let from = plus(start, withLength(launch, barrel));
    let velocity = launch;
    let gap = Infinity;
    for (let step = 0, count = 0; step < this.steps && count <= bounces; ) {
      launcher.effort.work += STRIDE_WORK;
      const move = plus(fall, velocity, moveByVelocity);
      const { wall, share } = this.firstWall(from, move);
      const to = plus(from, move, share);
      step += Math.max(share, LEAST_SHARE) * this.stride;
      if (count >= (minBounces || 1) && step >= (constraint.steps ?? 0))
        gap = Math.min(gap, distanceTo({ from, to }, goal.mark.at(step)));
      velocity = plus(velocity, plus(pull, velocity, speedByVelocity - 1), share);
      from = to;
      if (!wall) continue;

      // One that bounces on its way up never reaches its apex.
      if (step < (constraint.peak?.step ?? 0)) break;
      const normal = withLength(minus(to, nearestOn(wall, to)), 1);
      const into = -dot(velocity, normal);
      // A body that only its weight presses on a wall slides along it, here in small hops.
      const hop = Math.max(0, -dot(pull, normal));
      const [across, along] = into > 2 * hop ? (this.kept.get(wall.body) ?? this.usual) : [0, 1];
      const rebound = withLength(normal, Math.max(across * into, hop));
      velocity = plus(rebound, plus(velocity, normal, into), along);
      // A wall that it touches as it starts makes no hit.
      if (into > 2 * hop && (share || step > LEAST_SHARE * this.stride)) count++;
    }
    return gap;
  }

  private firstWall(from: Vec, move: Vec): { wall?: Wall<B>; share: number } {
    const first = { wall: undefined as Wall<B> | undefined, share: 1 };
    this.near(boxOf(from, plus(from, move)), (wall) => {
      const share = shareUntil(wall, from, move);
      if (share < first.share) Object.assign(first, { wall, share });
    });
    return first;
  }
}
