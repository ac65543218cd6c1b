import type { Locate } from "../adapter/contact-listener.js";
import { type State, toState } from "../flight/track.js";
import { readChoice } from "../input/read.js";
import { withLength } from "../math/vector.js";
import type { RuledWorld } from "../rules/direct-access.js";
import type { Request } from "./request.js";

/** The simulation that they act in. `steps` is the world's step count there. */
type Simulated<B> = RuledWorld<B> & { readonly steps: number };

/**
 * What `forceEachStep`, `release` and `contactRule` do to the path's body in one run. They say what the game does
 * anyway, so all but `release` act during a delay too, in steps before 0.
 */
export class ShortForms<B> {
  readonly hasContactRule: boolean;
  private released = false;
  /** The bodies that the contact rule last let pass, and those that it has asked to remove in this step. */
  private readonly passing = new Set<B>();
  private readonly doomed: B[] = [];
  /** An error in mid-step waits until the engine has ended that step. */
  private failure?: { error: unknown };

  constructor(private readonly request: Request<B>) {
    this.hasContactRule = !!request.conditions.contactRule;
  }

  beforeStep(simulation: Simulated<B>): void {
    const { conditions, path, origin } = this.request;
    const { externalForce: force, release } = conditions;
    if (!force && !release) return;
    const { controls } = simulation;
    const copy = simulation.copyOf(path.body) as B;
    if (controls.membership(copy) !== "in") return;
    if (!this.released && simulation.steps >= origin && release?.(this.stateIn(simulation))) {
      controls.release(copy, false);
      this.released = true;
    }
    if (force && controls.isDynamic(copy))
      controls.applyForce(
        copy,
        typeof force === "function" ? force(this.stateIn(simulation)) : force,
      );
  }

  /** Whether the contact rule is asked about a contact between two bodies. */
  covers(a: B, b: B): boolean {
    const { body } = this.request.path;
    return this.hasContactRule && (a === body || b === body);
  }

  /** Asks it about a contact that it covers. True if that is to be switched off. */
  passes(simulation: Simulated<B>, a: B, b: B, locate: Locate, first: boolean): boolean {
    const found = locate();
    if (!found) return false;
    const { conditions, path } = this.request;
    const body = a === path.body ? b : a;
    const passing = this.passing.delete(body) && !first;
    try {
      const state = this.stateIn(simulation);
      const point = { x: found.point.x, y: found.point.y };
      const normal = withLength(found.normal, body === a ? 1 : -1);
      const contact = { step: state.step + 1, body, point, normal, state, first, passing };
      const answer = conditions.contactRule?.(contact);
      if (answer === "pass") this.passing.add(body);
      else if (answer && readChoice("contactRule()", answer, ["pass", "remove"]))
        this.doomed.push(body);
    } catch (error) {
      this.failure ??= { error };
    }
    return this.passing.has(body);
  }

  afterStep(simulation: Simulated<B>): void {
    if (this.failure) throw this.failure.error;
    if (!this.doomed.length) return;
    const { controls } = simulation;
    simulation.focus(this.request.path.body);
    for (const body of this.doomed.splice(0)) {
      const copy = simulation.use(body, "alter");
      if (!copy || controls.membership(copy) !== "in") continue;
      simulation.unfollow(body);
      controls.remove(copy);
    }
  }

  /** The path's body as the step under way began. */
  private stateIn(simulation: Simulated<B>): State {
    const { path, origin } = this.request;
    const step = simulation.steps - origin;
    if (step >= 0) return path.state(step);
    const { scheme, centre } = path.stepper;
    const now = simulation.controls.read(simulation.copyOf(path.body) as B);
    return toState(now, step, scheme.timestep, centre);
  }
}
