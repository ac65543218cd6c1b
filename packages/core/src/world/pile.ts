import type { Shadow } from "../engine.js";
import type { Kinematics } from "../flight/track.js";
import { distance, norm } from "../vector.js";
import type { Census } from "./census.js";

/** A still body would use up less than this share of its leeway within the horizon. */
const STILL = 0.08;

/** One awake body of a pile that is being judged. Its moves are shares of its leeway. */
export class Member<B> {
  /** Its live state, and its state in the shadow. */
  readonly pose: Kinematics;
  now: Kinematics;
  /** Its last move there, or what its velocity is worth in a step if that is more. */
  move: number;
  /** How far it may stray and still be left out, in world units. */
  readonly leeway: number;
  /** The furthest that any part of it is from its centre of mass. */
  readonly lever: number;

  constructor(
    private readonly census: Census<B>,
    readonly body: B,
  ) {
    this.pose = this.now = census.context.adapter.read(body);
    const { x, y } = this.pose;
    const box = census.scene.bounds(body);
    this.leeway = census.scene.leeway(body, box);
    this.lever = norm(Math.max(x - box[0], box[2] - x), Math.max(y - box[1], box[3] - y));
    this.move = this.pace();
  }

  /** How far any part of it may be from where it was in another state. */
  movedFrom(state: Kinematics): number {
    const { now, lever, leeway } = this;
    return (distance(state, now) + Math.abs(now.angle - state.angle) * lever) / leeway;
  }

  /** Whether it could go on moving by this much in every step, and stay well inside its leeway. */
  isStill(move = this.move): boolean {
    return move * this.census.horizon <= STILL;
  }

  advance(next: Kinematics): void {
    const last = this.now;
    this.now = next;
    this.move = Math.max(this.movedFrom(last), this.pace());
  }

  private pace(): number {
    const { vx, vy, spin } = this.now;
    const speed = norm(vx, vy) + Math.abs(spin) * this.lever;
    return (speed * this.census.scene.stepPerSpeed) / this.leeway;
  }
}

/** Takes one step, with `before` where a game would act. False once the pile reaches another movable body. */
export type Step<B> = (before?: (shadow: Shadow<B>, seconds: number) => void) => boolean;

/** Lets the engine run a pile on its own, from its live state. Each step brings the members up to date. */
export function runAlone<B, T>(
  census: Census<B>,
  members: Member<B>[],
  run: (step: Step<B>) => T,
): T {
  const pile = members.map(({ body }) => body);
  let alone = true;
  let act: Parameters<Step<B>>[0];
  return census.context.withShadow((shadow) => {
    shadow.open(census.scene, pile, {
      meet: census.meeter(shadow, pile, () => {
        alone = false;
      }),
      beforeStep: (seconds) => act?.(shadow, seconds),
      began() {},
    });
    for (const each of members) each.now = each.pose;
    return run((before) => {
      act = before;
      shadow.step();
      for (const each of members) each.advance(shadow.read(shadow.copyOf(each.body)));
      return alone;
    });
  });
}
