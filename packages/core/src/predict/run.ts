import type { Shadow } from "../adapter/shadow.js";
import { blankKinematics } from "../flight/track.js";
import { norm } from "../math/vector.js";
import type { Attempt } from "./attempt.js";
import { boundaryOf } from "./conditions.js";
import { clock } from "./deadline.js";
import type { Raised } from "./doubts.js";
import { isWithinLimit, limitWork } from "./limits.js";
import type { EndedBy } from "./path.js";
import { BLOCK } from "./recordings/swept-bounds.js";
import { RunFootprint } from "./run-footprint.js";
import { shortForms } from "./short-forms.js";
import { Simulation } from "./simulation.js";

/** Where a path ends, and why. */
export interface Ending<B> {
  steps: number;
  endedBy: EndedBy;
  doubts: readonly Raised<B>[];
}

/** Solver steps before a try to hand back to the stepper. The wait doubles while tries gain little. */
const HANDBACK_EVERY = 8;

/** Copying a body in costs about as much as this many steps of it. */
const OPENING_WORK = 8;

const NO_TOUCHES: never[] = [];
const NO_PATHS: never[] = [];

const state = blankKinematics();

/** One try at filling a path by simulating some bodies. It fails if they turn out to need others. */
export class Run<B> {
  readonly footprint: RunFootprint<B>;
  /** The path is right up to this step, whatever becomes of the run. */
  verified = 0;
  /** True if it failed only because the shadow could not take in the late movers. */
  refused = false;
  /** Body steps taken, with an allowance for copying. */
  work = 0;
  /** The milliseconds that copying its movers in has taken, under a budget. */
  openingTime = 0;
  private readonly subject: B;
  /** The path holds free flight up to this step. */
  private clear = 0;

  constructor(private readonly attempt: Attempt<B>) {
    this.footprint = new RunFootprint(attempt);
    this.subject = attempt.writer.path.body;
  }

  /** Undefined if it lacks some bodies. */
  fly(): Ending<B> | undefined {
    const { writer, freeFlight, recordings, game, late } = this.attempt;
    const { path, steps } = writer;
    writer.rewind();
    this.clear = freeFlight?.span(path.track, () => path.stepper, 0, late?.step ?? steps) ?? 0;
    this.verified = late?.step ?? 0;
    if (this.clear < steps)
      return game.binding.shadows.lend((shadow) => this.stepThrough(this.open(shadow)));
    if (recordings || writer.until) return this.stepThrough();
    this.footprint.step = steps;
    return this.ending(steps, "steps");
  }

  private open(shadow: Shadow<B>): Simulation<B> {
    const { game, conditions, writer, launch, late } = this.attempt;
    const movers = late ? new Set([this.subject]) : this.attempt.movers;
    const own = shortForms(conditions, writer.path, boundaryOf(game.binding), game.now);
    const rules = own ? [own, ...conditions.rules] : conditions.rules;
    const simulation = this.timed(
      () => new Simulation(game, shadow, movers, rules, this.footprint),
    );
    const copy = simulation.held(this.subject);
    // Steps that a checkpoint spares count too, so that a search's answer does not depend on having one.
    this.work +=
      OPENING_WORK * this.attempt.movers.size + (late ? late.step * late.bodies.length : 0);
    if (conditions.release) simulation.controls.release(copy, true);
    if (conditions.externalForce) simulation.controls.clearForce?.(copy);
    if (launch) {
      simulation.unfollow(this.subject);
      shadow.launch(copy, launch);
    }
    return simulation;
  }

  private timed<T>(opening: () => T): T {
    if (!this.attempt.conditions.deadline.limited) return opening();
    const start = clock();
    const result = opening();
    this.openingTime += clock() - start;
    return result;
  }

  private stepThrough(simulation?: Simulation<B>): Ending<B> | undefined {
    const { writer, freeFlight, game, conditions, late } = this.attempt;
    const { path, steps } = writer;
    let wait = HANDBACK_EVERY;
    let handback = this.clear + wait;
    const unwatched = !this.attempt.recordings && !writer.until;

    for (let step = 1; step <= steps; step++) {
      // The last step of a free-flight span is taken like any other, since it may be the path's last.
      const leaps = unwatched && step < this.clear;
      if (
        leaps &&
        (this.clear === steps ||
          simulation?.skipSpan(this.subject, path.track, step, this.clear - 1))
      )
        step = this.clear;
      this.footprint.step = step;
      const solved = simulation && this.clear < steps && this.solve(simulation);
      if (!solved) this.traceFreeFlight();
      if (this.footprint.missing.size) return undefined;
      let endedBy = writer.endStep(step, solved || NO_TOUCHES);
      const costly = solved || writer.until;
      if (!endedBy && costly && step < steps && conditions.deadline.passed()) endedBy = "budget";
      if (endedBy || step === steps || step - this.verified >= BLOCK) {
        this.verify();
        if (this.footprint.missing.size) return undefined;
        if (this.verified < step) return this.ending(this.verified, "budget");
        if (endedBy) return this.ending(step, endedBy);
      }
      if (step === late?.step) {
        this.refused = !this.timed(() => simulation?.adopt(late.checkpoint, late.bodies));
        if (this.refused) return undefined;
      }
      if (freeFlight && !late && simulation && solved && step >= handback) {
        const copy = simulation.held(this.subject);
        if (simulation.shadow.controls?.membership(copy) !== "in") continue;
        const describe = () => game.binding.stepper(copy, undefined, game.view.timestep);
        this.clear = freeFlight.span(path.track, describe, step, steps);
        wait = this.clear > step + HANDBACK_EVERY ? HANDBACK_EVERY : 2 * wait;
        handback = this.clear + wait;
      }
    }
    return this.ending(steps, "steps");
  }

  /** Takes a step in the shadow. Gives the contacts that began, or false if the stepper's step would do. */
  private solve(simulation: Simulation<B>): ReturnType<Simulation<B>["afterStep"]> | false {
    const { attempt } = this;
    const { step } = this.footprint;
    const { path, paths } = attempt.writer;
    const { shadow } = simulation;
    simulation.beforeStep();
    for (const each of simulation.runner ? paths : NO_PATHS) {
      if (simulation.controls.membership(simulation.held(each.body)) !== "in")
        each.lastTaken = Math.min(each.lastTaken, step - 1);
    }
    if (step <= this.clear) {
      const next = path.track.read(step, state);
      const awake = norm(next.vx, next.vy) >= path.stepper.sleepSpeed;
      if (awake && shadow.skipStep?.(simulation.held(this.subject), next)) {
        simulation.afterStep();
        return false;
      }
    }
    shadow.step();
    const touches = simulation.afterStep();
    this.work += simulation.movers.size;
    for (const each of paths) each.track.put(step, shadow.read(simulation.held(each.body), state));
    const { trackedBodies } = this.footprint;
    if (!trackedBodies.size || step <= this.verified) return touches;
    const first = attempt.game.now + this.verified + 1;
    for (const tracked of trackedBodies.values()) {
      const copy = tracked.copyIn(simulation);
      tracked.trace(simulation, copy, shadow.read(copy, state), first);
    }
    return touches;
  }

  private traceFreeFlight(): void {
    const { freeFlight, writer, game } = this.attempt;
    const { step } = this.footprint;
    const tracked = this.footprint.trackedBodies.get(this.subject);
    if (!tracked || !freeFlight || step <= this.verified) return;
    const box = freeFlight.swept(writer.path.track, step - 1, step);
    tracked.add(game.now + step, box, game.now + this.verified + 1);
  }

  /** Checks the steps since the last check against the recordings, as far as the deadline allows. */
  private verify(): void {
    const { recordings, game, conditions, writer } = this.attempt;
    const { step, movers, missing } = this.footprint;
    const { now } = game;
    if (step <= this.verified) return;
    // The first steps show which bodies are at rest, and so cost nothing.
    const foreseen =
      this.verified && writer.endless && !conditions.deadline.limited ? writer.steps : step;
    if (this.clear < writer.steps) limitWork(this.moving(foreseen), foreseen);
    if (!recordings) {
      this.verified = step;
      return;
    }
    for (const body of recordings.beyondLimit(foreseen, movers)) missing.add(body);
    if (missing.size) return;
    if (movers.size === 1)
      recordings.anticipate(this.footprint.sweptBounds, now + this.verified + 1, now + step);
    const reached = recordings.reach(now + step, movers);
    if (reached <= now + this.verified) return;
    for (const body of recordings.metBy(this.footprint, now + this.verified + 1, reached))
      missing.add(body);
    if (!missing.size) this.verified = reached - now;
    else if (movers.size === 1) {
      // The nearer to the meeting that a checkpoint may be, the less is left to simulate.
      const meetsAt = (next: number) =>
        recordings.metBy(this.footprint, now + next, now + next).length > 0;
      while (now + this.verified + 1 < reached && !meetsAt(this.verified + 1)) this.verified++;
    }
  }

  private moving(steps: number): number {
    const { movers, game } = this.attempt;
    if (isWithinLimit(movers.size, steps)) return movers.size;
    return [...movers].filter((body) => game.activity(body) === "active").length;
  }

  private ending(steps: number, endedBy: EndedBy): Ending<B> {
    return { steps, endedBy, doubts: this.footprint.doubts };
  }
}
