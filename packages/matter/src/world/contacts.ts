import {
  type ContactListener,
  type ContactPoint,
  type Impact,
  MATTER_BASE_DELTA,
} from "truearc/adapter";
import { intercept } from "../engine/intercept.js";
import type { Body, Engine, Pair } from "../engine/internals.js";
import type { Modules } from "../engine/runtime.js";

/** Who hears an engine's contacts. The live world and the shadows differ only in this. */
interface Audience {
  /** Called as collision detection starts. Undefined if this one is of no interest. */
  detecting(): (ContactListener<Body> & { ignores?(a: Body, b: Body): boolean }) | undefined;
  /** Called once the pairs are known, before the listener hears of them. */
  detected?(): void;
  /** The live body behind one of the engine's. */
  original(body: Body): Body;
}

/** What is wanted of a pair as its velocities are solved. */
interface Watch {
  impact?: Impact;
  surfaceSpeed?: number;
}

function contactPointOf({ collision }: Pair): ContactPoint {
  const { supports, supportCount = supports.length, normal } = collision;
  const first = supports[0] ?? normal;
  const last = supports[supportCount - 1] ?? normal;
  const point = { x: (first.x + last.x) / 2, y: (first.y + last.y) / 2 };
  return { point, normal: { x: -normal.x, y: -normal.y } };
}

const moves = (body: Body) => !body.isStatic && !body.isSleeping && body.inverseMass > 0;

/**
 * Reports an engine's contacts and makes the changes that rules ask for. `Engine.update` has no event
 * in every step between finding pairs and solving them, so fields that it reads stand in: `detector.pairs`
 * as detection starts, `enableSleeping` once the pairs are known, and `velocityIterations` after the warm start.
 */
export class ContactTap {
  /** The pairs that rules let pass in the last step. */
  passed = new Set<Pair>();
  /** Whether the solver has been given the pairs in pieces in the step under way. */
  split = false;
  /** True while the game's listeners run, whose reading of `velocityIterations` is not the solver's. */
  paused = false;
  private watched = new Map<Pair, Watch>();
  private readonly undo: (() => void)[];
  private listener: ReturnType<Audience["detecting"]>;
  private passing = false;
  private pair!: Pair;
  private readonly locate = () => contactPointOf(this.pair);

  constructor(
    private readonly engine: Engine,
    private readonly matter: Modules,
    private readonly audience: Audience,
  ) {
    this.undo = [
      intercept(engine.detector, "pairs", (pairs) => {
        this.listener = audience.detecting();
        return pairs;
      }),
      intercept(engine, "enableSleeping", (enabled) => {
        if (this.listener) this.review();
        return enabled;
      }),
    ];
  }

  /** To be called as each step ends. It takes back what holds for one step. */
  endStep(): void {
    if (this.passing) for (const pair of this.passed) pair.isSensor = false;
    if (this.watched.size) this.watched = new Map();
    this.passing = this.split = this.paused = false;
    this.listener = undefined;
  }

  close(): void {
    this.endStep();
    for (const undo of this.undo) undo();
  }

  private review(): void {
    if (this.passed.size) this.passed = new Set();
    const { listener, watched, passed, locate } = this;
    const { list, collisionStart } = this.engine.pairs;
    const { original } = this.audience;
    this.listener = undefined;
    if (!listener) return;
    this.audience.detected?.();

    for (let i = 0; listener.ignores && i < list.length; i++) {
      const { parentA, parentB } = list[i].collision;
      if (listener.ignores(original(parentA), original(parentB))) list[i].isActive = false;
    }
    for (const pair of collisionStart) {
      const { parentA, parentB } = pair.collision;
      // A body that is in the world twice meets itself.
      if (!pair.isActive || parentA === parentB) continue;
      this.pair = pair;
      const impact = listener.began(original(parentA), original(parentB), pair.isSensor, locate);
      if (impact && !pair.isSensor) watched.set(pair, { impact });
    }
    for (let i = 0; listener.solving && i < list.length; i++) {
      const pair = list[i];
      if (!pair.isActive || pair.isSensor) continue;
      const { parentA, parentB } = pair.collision;
      this.pair = pair;
      const change = listener.solving(original(parentA), original(parentB), locate);
      if (!change) continue;
      // Matter works out a pair's friction and restitution anew in each step.
      pair.friction = change.friction ?? pair.friction;
      pair.restitution = change.restitution ?? pair.restitution;
      const { pass, surfaceSpeed } = change;
      if (surfaceSpeed) watched.set(pair, { ...watched.get(pair), surfaceSpeed });
      if (!pass) continue;
      pair.isSensor = this.passing = true;
      passed.add(pair);
    }
    if (watched.size && this.undo.length < 3) this.undo.push(this.takeOverVelocities());
  }

  /** In a step with watched pairs, runs the engine's velocity iterations here and leaves it none. */
  private takeOverVelocities(): () => void {
    return intercept(this.engine, "velocityIterations", (iterations) => {
      if (!this.watched.size || this.split || this.paused) return iterations;
      this.split = true;
      this.solveVelocities(iterations);
      return 0;
    });
  }

  /** The solver takes pairs one after another, so giving it the list in pieces changes no bit. */
  private solveVelocities(iterations: number): void {
    const { watched, engine } = this;
    const pieces: Pair[][] = [];
    let apart = true;
    for (const pair of engine.pairs.list) {
      if (!pair.isActive || pair.isSensor) continue;
      const watch = watched.get(pair);
      if (watch || apart) pieces.push([pair]);
      else pieces[pieces.length - 1].push(pair);
      apart = !!watch;
      if (!watch?.impact) continue;
      for (const { normalImpulse } of pair.activeContacts ??
        pair.contacts.slice(0, pair.contactCount))
        watch.impact.impulse -= (normalImpulse * MATTER_BASE_DELTA) / engine.timing.lastDelta || 0;
    }
    for (let i = 0; i < iterations; i++) {
      for (const piece of pieces) {
        const watch = watched.get(piece[0]);
        if (watch) this.solveWatched(piece, watch);
        else this.matter.Resolver.solveVelocity(piece, engine.timing.lastDelta);
      }
    }
    for (const { impact } of watched.values())
      if (impact && !(impact.impulse > 0)) impact.impulse = 0;
  }

  /** Matter keeps no record of a fast hit's impulse, so it is read from what the hit does to a body. */
  private solveWatched(piece: Pair[], { impact, surfaceSpeed }: Watch): void {
    const { parentA, parentB, normal } = piece[0].collision;
    const { lastDelta } = this.engine.timing;
    const [moved, surface, side] = moves(parentA) ? [parentA, parentB, 1] : [parentB, parentA, -1];
    const { x, y } = moved.positionPrev;
    // As games make a conveyor: the solver is told that the surface has just slid by this much.
    const slide = (side * (surfaceSpeed ?? 0) * lastDelta) / MATTER_BASE_DELTA;
    const previous = surface.positionPrev;
    const { x: surfaceX, y: surfaceY } = previous;
    if (slide) {
      previous.x -= slide * normal.y;
      previous.y += slide * normal.x;
    }
    this.matter.Resolver.solveVelocity(piece, lastDelta);
    if (slide) {
      previous.x = moves(surface) ? previous.x + slide * normal.y : surfaceX;
      previous.y = moves(surface) ? previous.y - slide * normal.x : surfaceY;
    }
    if (!impact || !moves(moved)) return;
    const gain = (x - moved.positionPrev.x) * normal.x + (y - moved.positionPrev.y) * normal.y;
    impact.impulse += (side * gain * MATTER_BASE_DELTA) / moved.deltaTime / moved.inverseMass;
  }
}
