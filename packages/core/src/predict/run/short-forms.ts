import type { ContactChange, Locate } from "../../adapter/contact-listener.js";
import { type State, toState } from "../../flight/track.js";
import { readChoice } from "../../input/read.js";
import { withLength } from "../../math/vector.js";
import type { Request } from "../request.js";
import type { ContactInfluence, Influence, Simulation } from "../simulation/simulation.js";

/**
 * What `forceEachStep`, `release` and `contactRule` do to the path's body in one run. They say what the game does
 * anyway, so all but `release` act during a delay too, in steps before 0.
 */
export class ShortForms<B> implements Influence<B>, ContactInfluence<B> {
  readonly contacts?: ContactInfluence<B>;
  readonly changesAny = true;
  private released = false;
  /** The bodies that the contact rule last let pass, and those that it has asked to remove in this step. */
  private readonly passing = new Set<B>();
  private readonly doomed: B[] = [];
  /** An error in mid-step waits until the engine has ended that step. */
  private failure?: { error: unknown };

  constructor(
    private readonly request: Request<B>,
    private readonly simulation: Simulation<B>,
  ) {
    if (request.conditions.contactRule) this.contacts = this;
  }

  beforeStep(): void {
    const { simulation } = this;
    const { conditions, path, origin } = this.request;
    const { externalForce: force, release } = conditions;
    if (!force && !release) return;
    const { controls } = simulation;
    const copy = simulation.held(path.body);
    if (controls.membership(copy) !== "in") return;
    if (!this.released && simulation.steps >= origin && release?.(this.state())) {
      controls.release(copy, false);
      this.released = true;
    }
    if (force && controls.isDynamic(copy))
      controls.applyForce(copy, typeof force === "function" ? force(this.state()) : force);
  }

  hears(a: B, b: B): boolean {
    const { body } = this.request.path;
    return a === body || b === body;
  }

  solves(a: B, b: B): boolean {
    return this.hears(a, b);
  }

  solving(a: B, b: B, locate: Locate, isNew?: boolean): ContactChange | undefined {
    const found = this.hears(a, b) && locate();
    if (!found) return undefined;
    const first = isNew ?? this.simulation.log.between(a, b).length > 0;
    const { conditions, path } = this.request;
    const body = a === path.body ? b : a;
    const passing = this.passing.delete(body) && !first;
    try {
      const state = this.state();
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
    return this.passing.has(body) ? { pass: true } : undefined;
  }

  afterStep(): void {
    const { simulation } = this;
    if (this.failure) throw this.failure.error;
    if (!this.doomed.length) return;
    const { controls } = simulation;
    for (const body of this.doomed.splice(0)) {
      const copy = simulation.use(body, "alter", this.request.path.body);
      if (!copy || controls.membership(copy) !== "in") continue;
      simulation.displace(body);
      controls.remove(copy);
    }
  }

  /** The path's body as the step under way began. */
  private state(): State {
    const { simulation } = this;
    const { path, origin } = this.request;
    const step = simulation.steps - origin;
    if (step >= 0) return path.state(step);
    const { scheme, centre } = path.stepper;
    const now = simulation.controls.read(simulation.held(path.body));
    return toState(now, step, scheme.timestep, centre);
  }
}
