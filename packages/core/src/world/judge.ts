import type { Kinematics } from "../flight/track.js";
import { CREEP, sizeOf } from "../kit/box.js";
import { hash } from "../kit/hash.js";
import { distance, norm } from "../vector.js";
import type { Census } from "./census.js";

/** What a trial found for one body that is still. */
export interface Verdict {
  /** A hash of the world's settings, of the body and of everything near it. */
  surroundings: number;
  pose: Kinematics;
  /** Its greatest move in one step of the trial, as a share of its size. */
  creep: number;
}

/** What a rehearsal found for one trembling pile. */
export interface Future {
  /** The step of the rehearsal for each hash of the pile's state and surroundings. */
  steps: Map<number, number>;
  /** The last step at which it was still in place, and whether it left its place after that. */
  last: number;
  strays: boolean;
  /** The live step before which the pile is not rehearsed again, should it do something else. */
  retryAt: number;
}

/** Steps for which a pile is run on its own, to see whether it is still. */
const TRIAL_STEPS = 8;

/** A still body would creep less than this share of its size within the horizon. */
const STILL = 0.008;

/** A verdict lapses once its body has moved by this share of its size. */
const VERDICT_RANGE = 1e-3;

/** A body that moves more than this share of its size in a step is not just trembling. */
const TREMBLE = 0.01;

/** No pile is rehearsed for a longer horizon than this, nor more often than once in this many steps. */
const LONGEST_REHEARSED = 1024;
const RETRY_STEPS = 60;

interface Member<B> {
  body: B;
  size: number;
  /** The furthest that any part of it is from its middle. */
  lever: number;
  /** Its live state, and its state in the shadow. */
  pose: Kinematics;
  now: Kinematics;
  /** Its last move there, as a share of its size. */
  move: number;
}

/** Decides which piles of awake bodies are settled, by letting the engine run each on its own. */
export class Judge<B> {
  private readonly settings: number;
  private readonly signatures = new Map<B, number>();

  constructor(private readonly census: Census<B>) {
    this.settings = census.scene.signature();
  }

  /** Whether an earlier trial found this body still, and nothing has changed since. */
  knownStill(body: B): boolean {
    const verdict = this.census.context.verdicts.get(body as object);
    if (!verdict) return false;
    const member = this.member(body);
    return (
      this.isStill(Math.max(verdict.creep, member.move)) &&
      moved(verdict.pose, member.pose, member) <= VERDICT_RANGE &&
      verdict.surroundings === this.surroundings(body)
    );
  }

  /** Whether every body of a pile stays inside its box within the horizon. */
  isSettled(pile: B[]): boolean {
    const members = pile.map((body) => this.member(body));
    return (
      members.every(({ move }) => move <= TREMBLE) &&
      (this.passesTrial(members) || this.staysPut(members))
    );
  }

  /**
   * A pile is still if none of it moves more than a hair, and none of it gathers speed in every step
   * as a toppling body does. A crate at rest with nothing under it fails in the first step.
   */
  private passesTrial(members: Member<B>[]): boolean {
    const creeps = members.map(() => 0);
    const quickening = members.map(() => true);
    const still = () => members.every(({ move }) => this.isStill(move));
    const ran =
      still() &&
      this.run(members, TRIAL_STEPS, () => {
        members.forEach(({ move }, i) => {
          quickening[i] &&= move > creeps[i];
          creeps[i] = Math.max(creeps[i], move);
        });
        return still();
      });
    if (!ran || quickening.includes(true)) return false;
    members.forEach(({ body, pose }, i) => {
      const verdict = { surroundings: this.surroundings(body), pose, creep: creeps[i] };
      this.census.context.verdicts.set(body as object, verdict);
    });
    return true;
  }

  /**
   * Stacks in Matter and p2 never stop trembling, and a tall one may fall in the end. So such a pile
   * is rehearsed past the horizon. That holds while the live pile repeats the rehearsal bit for bit.
   */
  private staysPut(members: Member<B>[]): boolean {
    const { context, horizon } = this.census;
    const key = members[0].body as object;
    const around = members.reduce((sum, { body }) => (sum + this.surroundings(body)) | 0, 0);
    const stateOf = (when: "pose" | "now") =>
      members.reduce((sum, each) => (sum + hashState(each[when])) | 0, around);
    const start = stateOf("pose");
    const known = context.futures.get(key);
    const step = known?.steps.get(start);
    if (known && step !== undefined) {
      if (known.strays || known.last - step >= horizon) return known.last - step >= horizon;
    } else if (known && context.clock.steps < known.retryAt) return false;
    if (horizon > LONGEST_REHEARSED) return false;

    // Lengths differ from pile to pile, so that their rehearsals do not all run out in one frame.
    const length = Math.round(horizon * (1.5 + (start & 0xff) / 0x100));
    const steps = new Map([[start, 0]]);
    let last = 0;
    const strays = !this.run(members, length, (reached) => {
      if (!members.every((each) => moved(each.pose, each.now, each) <= CREEP / 2)) return false;
      last = reached;
      steps.set(stateOf("now"), reached);
      return true;
    });
    context.futures.set(key, { steps, last, strays, retryAt: context.clock.steps + RETRY_STEPS });
    return last >= horizon;
  }

  /** Runs a pile on its own while `proceed` says so. False if that, or a movable body, ended it early. */
  private run(members: Member<B>[], steps: number, proceed: (step: number) => boolean): boolean {
    const { census } = this;
    const pile = members.map(({ body }) => body);
    let alone = true;
    return census.context.withShadow((shadow) => {
      shadow.open(census.scene, pile, {
        meet: census.meeter(shadow, pile, () => {
          alone = false;
        }),
        beforeStep() {},
        began() {},
      });
      for (let step = 1; step <= steps; step++) {
        shadow.step();
        for (const each of members) {
          const next = shadow.read(shadow.copyOf(each.body));
          each.move = Math.max(
            moved(step > 1 ? each.now : each.pose, next, each),
            this.pace(next, each),
          );
          each.now = next;
        }
        if (!alone || !proceed(step)) return false;
      }
      return true;
    });
  }

  private member(body: B): Member<B> {
    const pose = this.census.context.adapter.read(body);
    const box = this.census.scene.bounds(body);
    const size = sizeOf(box);
    const lever = norm(box[2] - box[0], box[3] - box[1]) / 2;
    const member = { body, size, lever, pose, now: pose, move: 0 };
    member.move = this.pace(pose, member);
    return member;
  }

  /** How far a body's velocity may carry any part of it in one step, as a share of its size. */
  private pace({ vx, vy, spin }: Kinematics, { size, lever }: Member<B>): number {
    return ((norm(vx, vy) + Math.abs(spin) * lever) * this.census.scene.stepPerSpeed) / size;
  }

  private isStill(move: number): boolean {
    return move * this.census.horizon <= STILL;
  }

  private surroundings(body: B): number {
    const { census, signatures } = this;
    const { scene } = census;
    let sum = this.settings;
    scene.near(scene.bounds(body), (other) => {
      let signature = other === body ? scene.signatureOf(body) : signatures.get(other);
      if (signature === undefined) {
        const pose = census.isFixed(other) ? hashState(census.context.adapter.read(other)) : 0;
        signature = scene.signatureOf(other) + pose;
        signatures.set(other, signature);
      }
      sum = (sum + signature) | 0;
    });
    return sum;
  }
}

function hashState({ x, y, vx, vy, angle, spin }: Kinematics): number {
  // Adding 0 makes -0 and 0 alike.
  return hash([x + 0, y + 0, vx + 0, vy + 0, angle + 0, spin + 0]);
}

/** How far any part of a body may have moved between two poses, as a share of its size. */
function moved(from: Kinematics, to: Kinematics, { size, lever }: Member<unknown>): number {
  return (distance(from, to) + Math.abs(to.angle - from.angle) * lever) / size;
}
