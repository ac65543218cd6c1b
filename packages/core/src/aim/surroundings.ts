import { velocityOf } from "../flight/track.js";
import { MAX_STEPS } from "../input/span.js";
import { boxAround } from "../math/box.js";
import {
  type ContactPoint,
  contains,
  crossing,
  distanceTo,
  type Edge,
  edgesOf,
  nearestOn,
  normalOf,
  type Outline,
  outwardSign,
  placed,
  reachOf,
} from "../math/outline.js";
import { across, distance, dot, minus, plus, type Vec, withLength, ZERO } from "../math/vector.js";
import { type Hit, PathBuffer } from "../predict/path.js";
import { type Mark, stillMark } from "./arcs/arc.js";
import type { Launcher } from "./launcher.js";

/** A place on a body's outline. The normal points out of it. */
export interface Face<B> extends ContactPoint {
  body: B;
  outline: Outline;
  edge: Edge;
}

/** A body is first predicted for this many seconds, and then for four times as long at a time. */
const FIRST_SECONDS = 4;

/** It stays put if it moves less than this many of the aimed body's radii in that time. */
const STILL = 0.25;

/** A face is ground if its normal is within 60° of up. */
export const STANDABLE = 0.5;

/** A line with no inside faces up, unless it is steeper than this cosine. Then it faces the start. */
const LEVEL_ENOUGH = 0.3;

/** The aimed body is dropped on a face from two paces off, at this many inner radii a step, for this many steps. */
const DROP_PACE = 0.3;
const DROP_STEPS = 8;

/** It rests on what is within this many of its inner radii. Engines leave a gap or an overlap. */
const FOOT_GAP = 0.2;

/** Its centre may be past the end of that by this share of its half width. */
const FOOT_END = 0.9;

function remembered<K, V>(map: Map<K, V>, key: K, find: () => V): V {
  if (!map.has(key)) map.set(key, find());
  return map.get(key) as V;
}

/** The bodies and shapes around one that is being aimed, at the moment of its launch. */
export class Surroundings<B> {
  private readonly shapes = new Map<B, Outline[]>();
  private readonly futures = new Map<B, PathBuffer<B>>();
  private readonly staying = new Map<B, boolean>();
  private readonly felt = new Map<object, Hit<B> | undefined>();
  private inner: number | undefined = undefined;
  private resting: Face<B>[] | undefined = undefined;

  constructor(private readonly launcher: Launcher<B>) {}

  isFixed(body: B): boolean {
    return this.launcher.world.game.isFixed(body);
  }

  isDriven(body: B): boolean {
    return this.launcher.world.binding.world.drivers.has(body);
  }

  /** A body's solid shapes. */
  outlines(body: B): Outline[] {
    return remembered(this.shapes, body, () => this.launcher.moment.outlines(body));
  }

  /** The bodies whose boxes come within `range` of a point, but for those that the aimed one passes through. */
  bodiesNear(point: Vec, range: number): B[] {
    const { world } = this.launcher;
    const { collide, ignores } = world.conditions;
    const bodies = new Set<B>();
    if (collide) world.game.view.near(boxAround(point, range), (b) => bodies.add(b), world.body);
    return [...bodies].filter((each) => each !== world.body && !ignores?.(each));
  }

  isSolid(point: Vec): boolean {
    const outlines = this.bodiesNear(point, 0).flatMap((body) => this.outlines(body));
    return outlines.some((outline) => contains(outline, point));
  }

  /** Where the line between two points first goes through an edge, if it does. */
  firstCrossing(
    from: Vec,
    to: Vec,
    bodies: readonly B[] = this.bodiesNear(from, distance(from, to)),
  ): ContactPoint | undefined {
    return bodies
      .flatMap((body) => this.outlines(body).flatMap(edgesOf))
      .flatMap((edge) => crossing(edge, from, to) ?? [])
      .sort((a, b) => distance(a.point, from) - distance(b.point, from))[0];
  }

  /** The nearest place on each edge that is within `range` of a point, nearest first. */
  facesNear(near: Vec, range: number, bodies = this.bodiesNear(near, range)): Face<B>[] {
    const { radius, up, stepper } = this.launcher;
    const faces: Face<B>[] = [];
    for (const body of bodies) {
      for (const outline of this.outlines(body)) {
        const isLine = outline.points.length > 1 && outline.radius < radius / 3;
        for (const edge of edgesOf(outline)) {
          if (distanceTo(edge, near) - outline.radius > range) continue;
          const [core, side] = [nearestOn(edge, near), normalOf(edge)];
          const facing =
            up && Math.abs(dot(side, up)) > LEVEL_ENOUGH ? up : minus(stepper.start, core);
          const sign =
            (outline.closed && outwardSign(outline)) || (isLine && Math.sign(dot(side, facing)));
          const normal = withLength(sign ? side : minus(near, core), sign || 1);
          faces.push({ body, outline, edge, normal, point: plus(core, normal, outline.radius) });
        }
      }
    }
    // At a corner two faces are equally near, and the upper one is what a player means.
    const gap = ({ point, normal }: Face<B>) =>
      distance(point, near) - 1e-3 * radius * dot(normal, up ?? ZERO);
    return faces.sort((a, b) => gap(a) - gap(b));
  }

  /** How far the aimed body's centre is from a face as it touches it. */
  standOff(normal: Vec, angle = this.launcher.start.angle): number {
    const { world } = this.launcher;
    const now = this.launcher.moment.read(world.body);
    const inward = placed(-normal.x, -normal.y, ZERO, now.angle - angle);
    return Math.max(0, reachOf(this.outlines(world.body), now, inward));
  }

  /** Whether the aimed body, with its centre at a point, rests against a face. */
  restsOn({ point, normal }: ContactPoint, centre: Vec, angle?: number): boolean {
    const gap = dot(minus(centre, point), normal) - this.standOff(normal, angle);
    const aside = dot(minus(centre, point), across(normal));
    const isOver =
      Math.abs(aside) <=
      FOOT_END * this.standOff(withLength(across(normal), aside < 0 ? -1 : 1), angle);
    return isOver && Math.abs(gap) <= FOOT_GAP * (this.innerRadius || this.launcher.radius);
  }

  /** The faces that it rests against as it starts. */
  get restingOn(): Face<B>[] {
    const { radius, stepper } = this.launcher;
    this.resting ??= this.facesNear(stepper.start, (1 + FOOT_GAP) * radius).filter((face) =>
      this.restsOn(face, stepper.start),
    );
    return this.resting;
  }

  /** The one of those that it stands on. */
  get ground(): Face<B> | undefined {
    const { up } = this.launcher;
    return up && this.restingOn.find(({ normal }) => dot(normal, up) > STANDABLE);
  }

  /** The radius of a circle about the aimed body's centre that its solid shapes are sure to fill. */
  get innerRadius(): number {
    if (this.inner !== undefined) return this.inner;
    const { world } = this.launcher;
    const centre = this.launcher.moment.read(world.body);
    const depths = this.outlines(world.body).map((outline) => {
      const gap = Math.min(...edgesOf(outline).map((edge) => distanceTo(edge, centre)));
      return outline.radius + (contains(outline, centre, -outline.radius) ? gap : -gap);
    });
    this.inner = Math.max(0, ...depths);
    return this.inner;
  }

  /** The hit that the aimed body makes if it comes at a face. Only the engine knows its filters, so it is asked. */
  feel({
    body,
    outline,
    point,
    normal,
  }: ContactPoint & { body: B; outline?: Outline }): Pick<Hit<B>, "solid"> | undefined {
    const { launcher } = this;
    const { world, stepper, acceleration } = launcher;
    const { binding } = world;
    // A contact that is already there does not begin.
    const isIn = binding.membership(world.body) === "in";
    if (isIn && binding.adapter.live?.touching(world.body).includes(body)) return { solid: true };
    return remembered(this.felt, outline ?? point, () => {
      const pace = DROP_PACE * (this.innerRadius || launcher.radius);
      const from = plus(point, normal, this.standOff(normal) + 2 * pace);
      const inward = plus(
        velocityOf(this.launcher.moment.read(body)),
        normal,
        -pace / launcher.stride(1),
      );
      // It starts against its fall, so that it comes to an underside too.
      const velocity = plus(inward, acceleration, (-stepper.scheme.b * DROP_STEPS) / 2);
      const alone = world.alongside(world.body, {
        ignores: (each) => each !== body,
        ...(this.isFixed(body) && { delay: 0 }),
      });
      const drop = { ...launcher.pose, from, velocity };
      const { hits } = launcher.run(alone, launcher.paths[1], drop, DROP_STEPS, (hit) => hit.solid);
      return hits.find((hit) => hit.solid) ?? hits[0];
    });
  }

  /** What another body does if the aimed one leaves it alone, at least as far as a step. */
  futureOf(body: B, step = 1): PathBuffer<B> {
    const { launcher } = this;
    const { world } = launcher;
    const path = remembered(this.futures, body, () => new PathBuffer<B>());
    while (path.steps < Math.min(step, MAX_STEPS)) {
      const alone = world.alongside(body, {
        collide: true,
        ignores: (each) => each === world.body,
        externalForce: undefined,
        release: undefined,
        contactRule: undefined,
      });
      launcher.run(alone, path, undefined, 4 * path.steps || launcher.toSteps(FIRST_SECONDS));
    }
    return path;
  }

  /** Whether a body stays where it is. One that the game drives may set off at any time. */
  stays(body: B): boolean {
    return remembered(this.staying, body, () => {
      if (this.isFixed(body)) return true;
      if (this.isDriven(body)) return false;
      const { track, steps, raised } = this.futureOf(body);
      const first = track.get(0);
      const reach = reachOf(this.outlines(body), first);
      for (let step = steps; step > 0; step--) {
        const then = track.get(step);
        const moved = distance(then, first) + reach * Math.abs(then.angle - first.angle);
        if (moved > STILL * this.launcher.radius) return false;
      }
      return !raised.some(({ reason }) => reason.cause === "steered");
    });
  }

  /** A point that a body carries along, given by where it is at the launch. */
  markOn(body: B, point: Vec): Mark {
    if (this.isFixed(body)) return stillMark(point);
    const now = this.launcher.moment.read(body);
    const moves = !this.stays(body);
    const at = (step: number) => {
      const { track, steps } = this.futureOf(body, moves ? step : 1);
      const then = track.get(Math.min(step, steps));
      return placed(point.x - now.x, point.y - now.y, then, then.angle - now.angle);
    };
    return { at, moves };
  }
}
