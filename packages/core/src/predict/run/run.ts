import { blankKinematics } from "../../flight/track.js";
import { norm } from "../../math/vector.js";
import type { Touch } from "../../rules/contact-log.js";
import { isWithinLimit, limitWork } from "../limits.js";
import type { EndedBy } from "../path.js";
import type { Ending, PathWriter } from "../path-writer.js";
import { type Request, runsFullLength } from "../request.js";
import type { Simulation } from "../simulation/simulation.js";
import type { FreeFlight } from "./free-flight.js";
import { RunOwner } from "./owner.js";
import type { LateJoin, RecordedFuture } from "./recorded-future.js";
import { launchSubject, openRun, outcomeOf } from "./stages.js";

/** What one try at a path starts from. */
export interface Attempt<B> {
  writer: PathWriter<B>;
  /** The bodies that are simulated. */
  movers: Set<B>;
  recordings: RecordedFuture<B> | undefined;
  /** Given if the body is the only mover, so that the stepper can take over where nothing is near. */
  freeFlight: FreeFlight<B> | undefined;
  /** Given if all movers but the predicted body join later. */
  late: LateJoin<B> | undefined;
  /** Called as the simulation opens. */
  onOpen?(simulation: Simulation<B>): void;
}

/** Solver steps before a try to hand back to the stepper. The wait doubles while tries gain little. */
const HANDBACK_EVERY = 8;

/** Steps that are taken before they are held against the recordings. */
const VERIFY_EVERY = 16;

const NONE: never[] = [];

const state = blankKinematics();

/**
 * One try at filling a path by simulating some bodies. It fails if they turn out to need others. Its steps are
 * counted from the launch, so those of a delay come before 0. It can stop after any step and go on later.
 */
export class Run<B> {
  readonly owner: RunOwner<B>;
  simulation?: Simulation<B>;
  /** The last step that has been taken. */
  step: number;
  /** The path is right up to this step, whatever becomes of the run. */
  verified: number;
  /** The steps that the engine's solver has taken. */
  solved = 0;
  /** True if it failed only because the shadow could not take in the late movers. */
  refused = false;
  /** The path holds free flight up to this step. */
  private clear: number;
  endedBy?: EndedBy;
  private wait = HANDBACK_EVERY;
  private handback = HANDBACK_EVERY;

  constructor(
    private readonly request: Request<B>,
    readonly attempt: Attempt<B>,
  ) {
    this.owner = new RunOwner(request, attempt.writer, attempt.movers, attempt.recordings);
    this.step = this.clear = request.game.now - request.origin;
    this.verified = attempt.late?.step ?? this.step;
    this.owner.doubts.step = this.step;
    if (!this.step) this.flyFromLaunch();
  }

  /** Goes on until the path ends or time runs out. Undefined if it lacks some bodies. */
  advance(): Ending<B> | undefined {
    const { request, attempt, owner } = this;
    const { deadline } = request.conditions;
    attempt.writer.reopen();
    if (!this.simulation && (this.step < 0 || this.clear < request.steps)) {
      if (!deadline.fitsOpening(attempt.late ? 1 : attempt.movers.size, request.game.view))
        return this.ending("budget");
      this.simulation = openRun(request, attempt, owner);
    }
    for (let timeUp = false; ; ) {
      if (owner.missing.size || (attempt.freeFlight && this.simulation?.needsEveryStep))
        return undefined;
      const { step, endedBy } = this;
      if (endedBy || timeUp || !step || step - this.verified >= VERIFY_EVERY) {
        this.verify();
        if (owner.missing.size) return undefined;
        if (endedBy && this.verified >= step) return this.ending(endedBy);
        if (timeUp || this.verified < step) return this.ending("budget");
      }
      if (!step && !owner.stirred.size) this.launch();
      if (this.endedBy) continue;
      if (step === attempt.late?.step) {
        if (!deadline.fitsOpening(attempt.late.size)) return this.ending("budget");
        this.refused = !this.simulation || !attempt.late.join(this.simulation);
        if (this.refused) return undefined;
      }
      timeUp = this.takeStep() && deadline.passed();
    }
  }

  /** The path as far as it is known to be right. */
  ending(endedBy: EndedBy): Ending<B> {
    const { request, attempt, owner } = this;
    const steps = Math.max(0, Math.min(this.verified, this.step));
    return {
      writer: attempt.writer,
      steps,
      endedBy,
      doubts: owner.doubts.raised,
      outcome: outcomeOf(request, this, steps),
      stirred: request.conditions.moved ? owner.stirred : undefined,
    };
  }

  private launch(): void {
    const { request, attempt, owner, simulation } = this;
    owner.stir(owner.subject);
    if (simulation) {
      const waited = simulation.steps > simulation.openedAt;
      launchSubject(request, simulation, waited ? attempt.writer.paths : NONE);
      if (waited && !simulation.hasRemoved(owner.subject)) this.flyFromLaunch();
      owner.afterLaunch(simulation);
    }
    if (!request.steps) this.endedBy = "steps";
  }

  /** Flies the body from its launch for as long as nothing is near. */
  private flyFromLaunch(): void {
    const { path, steps } = this.request;
    const { freeFlight, late } = this.attempt;
    const flies = freeFlight && !path.stepper.constrained && (!late || late.step > 0);
    this.clear = flies
      ? freeFlight.span(path.track, () => path.stepper, 0, late?.step ?? steps)
      : 0;
    this.handback += this.clear;
  }

  /** Takes the next step, or leaps over free flight that nothing has to watch. True if that may have taken a while. */
  private takeStep(): boolean {
    const { request, attempt, owner, simulation, clear } = this;
    const { path, steps, conditions } = request;
    let step = this.step + 1;
    // The last step of a free-flight span is taken like any other, since it may be the path's last.
    const leaps = step > 0 && step < clear && !owner.footprint && !conditions.until;
    if (leaps && (clear === steps || simulation?.skipSpan(path.body, path.track, step, clear - 1)))
      step = clear;
    this.step = owner.doubts.step = step;
    const touches = simulation && (step < 1 || clear < steps) ? this.solve(simulation) : undefined;
    if (owner.footprint && step > this.verified) {
      if (simulation && touches) owner.footprint.trace(simulation, this.verified);
      else if (attempt.freeFlight) {
        const box = attempt.freeFlight.swept(path.track, step - 1, step);
        owner.footprint.traceFlight(step, box, this.verified);
      }
    }
    if (step < 1 || owner.missing.size) return true;
    this.endedBy = attempt.writer.endStep(step, touches ?? NONE);
    if (simulation && touches && step >= this.handback && !this.endedBy) this.handBack(simulation);
    return !!(touches || conditions.until);
  }

  /** Takes a step in the shadow. Gives the contacts that began, or nothing if the stepper's step would do. */
  private solve(simulation: Simulation<B>): readonly Touch<B>[] | undefined {
    const { step } = this;
    const { path } = this.request;
    const paths = step > 0 ? this.attempt.writer.paths : NONE;
    simulation.beforeStep();
    for (const each of simulation.game.rules.length || simulation.removed.length ? paths : NONE) {
      if (simulation.controls.membership(simulation.held(each.body)) !== "in")
        each.lastTaken = Math.min(each.lastTaken, step - 1);
    }
    if (step > 0 && step <= this.clear) {
      const next = path.track.read(step, state);
      const awake = norm(next.vx, next.vy) >= path.stepper.sleepSpeed;
      if (awake && simulation.shadow.skipStep?.(simulation.held(path.body), next)) {
        simulation.afterStep();
        return undefined;
      }
    }
    simulation.step();
    const touches = simulation.afterStep();
    this.solved++;
    for (const each of paths) each.track.put(step, simulation.read(each.body, state));
    this.owner.afterStep(simulation);
    return touches;
  }

  /** Lets the stepper fly a lone body on from here, if nothing is near it any more. */
  private handBack(simulation: Simulation<B>): void {
    const { freeFlight, late } = this.attempt;
    const { game, path, steps } = this.request;
    const copy = simulation.held(path.body);
    if (!freeFlight || late || simulation.shadow.controls?.membership(copy) !== "in") return;
    const describe = () => game.binding.stepper(copy, undefined, game.view.timestep);
    this.clear = freeFlight.span(path.track, describe, this.step, steps);
    this.wait = this.clear > this.step + HANDBACK_EVERY ? HANDBACK_EVERY : 2 * this.wait;
    this.handback = this.clear + this.wait;
  }

  /** Checks the steps since the last check against the limits and the recordings. */
  private verify(): void {
    const { step, verified, request, attempt, owner } = this;
    if (step <= verified) return;
    // The limits are held against the whole path only after its first steps, which show what is at rest and so costs nothing.
    const whole = verified > 0 && runsFullLength(request) && !request.conditions.deadline.limited;
    const foreseen = whole ? request.steps : step;
    const span = request.origin + foreseen - request.game.now;
    if (this.clear < request.steps && !isWithinLimit(attempt.movers.size, span)) {
      const moving = [...attempt.movers].filter((body) => request.game.activity(body) === "active");
      limitWork(moving.length, span);
    }
    this.verified = owner.footprint?.verify(verified, step, foreseen, owner.missing) ?? step;
  }
}
