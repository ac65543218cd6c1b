import type { Context } from "../context.js";
import type { Scene } from "../engine.js";
import type { Kinematics } from "../flight/track.js";
import { CREEP, sizeOf } from "../kit/box.js";
import { hash } from "../kit/hash.js";
import { distance, norm } from "../vector.js";

/** What a trial found for one settled body. */
export interface Verdict {
  /** A hash of the world's settings, of the body and of everything near it. */
  surroundings: number;
  pose: Kinematics;
  /** Its greatest move in one step of the trial. */
  creep: number;
}

/** Steps for which a pile is run on its own, to see whether it stays still. */
const TRIAL_STEPS = 8;

/** Creep is judged over at least this many steps, so that one verdict serves most predictions. */
const MIN_HORIZON = 600;

/** A verdict lapses once its body has moved by this share of its size. */
const VERDICT_RANGE = 1e-3;

/** Sorts the live bodies into those that have to be simulated and those that can wait. */
export class Census<B> {
  readonly scene: Scene<B>;
  /** The bodies that may move within the horizon, with all that they touch. */
  readonly restless = new Set<B>();
  /** For how many steps the census is good. */
  readonly horizon: number;
  private readonly signatures = new Map<B, number>();

  constructor(
    private readonly context: Context<B>,
    /** Bodies that are simulated whatever they are doing. */
    private readonly wanted: readonly B[],
    steps: number,
  ) {
    this.horizon = Math.max(steps, MIN_HORIZON);
    const scene = context.adapter.survey();
    this.scene = scene;
    const awake: B[] = [];
    const seeds = [...wanted, ...context.drivers().map(([body]) => body)];
    for (const body of scene.bodies) {
      const activity = scene.activity(body);
      if (activity === "awake") awake.push(body);
      else if (activity === "restless") seeds.push(body);
    }
    this.gather(this.restless, seeds);

    const settings = awake.length && scene.signature();
    const tried = new Set<B>();
    for (const body of awake) {
      if (this.restless.has(body) || tried.has(body) || this.knownSettled(body, settings)) continue;
      const pile = [...this.gather(new Set(), [body])];
      const into = this.staysStill(pile, settings) ? tried : this.restless;
      for (const member of pile) into.add(member);
    }
  }

  /** Whether a body can join a shadow at any step, because it never changes. */
  isFixed(body: B): boolean {
    return (
      this.scene.activity(body) === "fixed" &&
      !this.context.clock.drivers.has(body) &&
      !this.wanted.includes(body)
    );
  }

  /** Adds `seeds` to a set, and every movable body that touches or is joined to one of them. */
  gather(pile: Set<B>, seeds: readonly B[]): Set<B> {
    const queue = seeds.filter((seed) => !pile.has(seed) && pile.add(seed));
    const visit = (body: B) => {
      if (pile.has(body) || this.isFixed(body)) return;
      pile.add(body);
      queue.push(body);
    };
    for (const body of queue) {
      this.scene.near(this.scene.bounds(body), visit);
      this.scene.links(body, visit);
    }
    return pile;
  }

  private knownSettled(body: B, settings: number): boolean {
    const verdict = this.context.settled.get(body as object);
    if (!verdict) return false;
    const now = this.context.adapter.read(body);
    const size = sizeOf(this.scene.bounds(body));
    return (
      this.slowEnough(Math.max(verdict.creep, this.pace(now, size)), size) &&
      moved(verdict.pose, now, size) <= VERDICT_RANGE * size &&
      verdict.surroundings === this.surroundings(body, settings)
    );
  }

  /** Roughly how far a body's velocity carries any part of it in one step. */
  private pace({ vx, vy, spin }: Kinematics, size: number): number {
    return (norm(vx, vy) + Math.abs(spin) * size) * this.scene.stepPerSpeed;
  }

  private slowEnough(movePerStep: number, size: number): boolean {
    return movePerStep * this.horizon <= CREEP * size;
  }

  private surroundings(body: B, settings: number): number {
    const { scene, signatures } = this;
    let sum = settings;
    scene.near(scene.bounds(body), (other) => {
      if (other === body || !this.isFixed(other)) {
        sum = (sum + scene.signatureOf(other)) | 0;
        return;
      }
      let signature = signatures.get(other);
      if (signature === undefined) {
        const { x, y, vx, vy, angle, spin } = this.context.adapter.read(other);
        signature = hash([x, y, vx, vy, angle, spin], scene.signatureOf(other));
        signatures.set(other, signature);
      }
      sum = (sum + signature) | 0;
    });
    return sum;
  }

  /**
   * Lets the engine judge a pile. It is settled if, run alone, none of it moves fast enough to
   * leave its box within the horizon, and none of it gathers speed in every step as a toppling
   * body does. So a crate at rest with nothing under it fails in the first step.
   */
  private staysStill(pile: B[], settings: number): boolean {
    const { context, scene } = this;
    const members = pile.map((body) => {
      const pose = context.adapter.read(body);
      const size = sizeOf(scene.bounds(body));
      return { body, pose, size, now: pose, creep: 0, quickening: true };
    });
    let still = members.every(({ pose, size }) => this.slowEnough(this.pace(pose, size), size));
    if (!still) return false;

    context.withShadow((shadow) => {
      const held = new Set(pile);
      shadow.open(scene, pile, {
        meet: (body) => {
          if (held.has(body)) return;
          held.add(body);
          if (this.isFixed(body)) shadow.add(body);
          else still = false;
        },
        beforeStep() {},
        began() {},
      });
      for (let step = 0; step < TRIAL_STEPS && still; step++) {
        shadow.step();
        for (const member of members) {
          const next = shadow.read(shadow.copyOf(member.body));
          const move = Math.max(moved(member.now, next, member.size), this.pace(next, member.size));
          member.quickening &&= move > member.creep;
          member.creep = Math.max(member.creep, move);
          member.now = next;
          still &&= this.slowEnough(move, member.size);
        }
      }
    });
    if (!still || members.some((member) => member.quickening)) return false;
    for (const { body, pose, creep } of members) {
      const surroundings = this.surroundings(body, settings);
      context.settled.set(body as object, { surroundings, pose, creep });
    }
    return true;
  }
}

/** Roughly how far any part of a body of this size has moved between two poses. */
function moved(from: Kinematics, to: Kinematics, size: number): number {
  return distance(from, to) + Math.abs(to.angle - from.angle) * size;
}
