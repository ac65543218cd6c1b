import type { Adapter } from "../adapter/adapter.js";
import { type Launch, type Launched, stillProvisional } from "../input/launch.js";
import type { BodyAccess } from "./body-access.js";
import type { LiveGuard } from "./live-guard.js";

/** What the callbacks of all rules on one live world share. */
export class RuleContext<B> {
  /** Counts the callbacks that are running in predictions, one inside another. */
  depth = 0;
  /** How the innermost of those reaches bodies. */
  access?: BodyAccess<B>;
  /** True while a rule's `bodies` or `others` test is being asked. */
  testing = false;
  /** Counts the calls that have predicted, those inside another apart. */
  calls = 0;
  /** Protects the live world from a prediction's first callback until the outermost prediction ends. */
  guard?: LiveGuard<B>;

  constructor(
    readonly adapter: Adapter<B>,
    /** `paths` counts the paths that are being predicted, one inside another. */
    readonly running: { readonly paths: number },
    private readonly launchIn: (call: string, options: Launch) => Launched | undefined,
  ) {}

  readonly isBody = (value: unknown): boolean => this.adapter.toBody(value) !== undefined;

  /** Checks a launch that a rule makes. */
  launch(body: B, options: Launch): Launched | undefined {
    const { adapter } = this;
    const launch = this.launchIn("launch", options);
    if (adapter.membership?.(body) !== "foreign") adapter.check?.(body, launch);
    // A prediction cannot solve a shot again, as that would go by the live world.
    return launch && !this.running.paths ? stillProvisional(launch, options) : launch;
  }
}
