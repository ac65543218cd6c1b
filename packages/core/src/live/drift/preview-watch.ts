import type { LiveTier } from "../../adapter/adapter.js";
import type { Binding } from "../../binding/binding.js";
import type { Drift } from "../../flight/drift.js";
import { fly, type Stepper } from "../../flight/stepper.js";
import { type Kinematics, Track, velocityOf } from "../../flight/track.js";
import { distance, plus, type Vec, ZERO } from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import { explain, lengthOf } from "./explain.js";
import { isRounding, nearPlace, type Verdict, Watch } from "./watch.js";

/** A launch within this share of its preview's is the one that was meant. A pointer moves a little as it lets go. */
const NEAR_LAUNCH = 0.05;

/** And it starts within this many steps' travel of it. */
const NEAR_START = 6;

/** Where a path could only be close, a body has left it once it is off by this share of its way from the start. */
const FAR_OFF = 0.1;

/** In steps: a Shot's path goes on about this far into a target that it passes through. */
const TAIL = 8;

const scratch = new Track();

/** The velocity that a path sends its body off with, the launch's force included. */
export function meantBy({ start, pendingAcceleration, scheme }: Stepper): Vec {
  return plus(velocityOf(start), pendingAcceleration, scheme.b);
}

/** The same for a live body, just before a step. */
export function sentWith<B>(live: LiveTier<B>, body: B, { scheme, inverseMass }: Stepper): Vec {
  const { vx, vy } = live.controls.read(body);
  const { x, y } = live.game?.forceOn(body) ?? ZERO;
  return { x: vx + scheme.b * x * inverseMass.x, y: vy + scheme.b * y * inverseMass.y };
}

/** A watch that the game did not ask for. It is silent on the departures that ordinary games make. */
export class PreviewWatch<B> extends Watch<B> {
  /** True if the launch was not quite the path's. Each step is then foreseen from the one before, while nothing is touched. */
  private loose = false;
  /** A departure where the path could only be close, until it grows large enough to be seen. */
  private slight?: Drift<B>;
  /** The body as the step before the last left it. */
  private earlier?: Kinematics;

  constructor(
    binding: Binding<B>,
    path: PathBuffer<B>,
    onEnd: (drift?: Drift<B>) => void,
    /** True if the world has stepped since the path was made, so that what it meets may have stirred. */
    private readonly stale: boolean,
  ) {
    super(binding, path, onEnd, TAIL);
  }

  override before(timestep: number): void {
    this.earlier = this.left;
    super.before(timestep);
    if (!this.step && this.touched) this.loose = this.isNearLaunch();
  }

  /** Whether a new path of the body in flight sets out from this one and goes elsewhere, so that the game knows better. */
  isOutdatedBy(other: PathBuffer<B>): boolean {
    const { step, track } = this;
    const ahead = Math.min(other.steps, this.last - step);
    const setsOut =
      this.loose || nearPlace(velocityOf(track.get(step)), velocityOf(other.track.get(0)));
    return step > 0 && setsOut && !nearPlace(track.get(step + ahead), other.track.get(ahead));
  }

  protected judge(isOnPath: boolean): Verdict<B> {
    const { binding, step, track } = this;
    const { body, externalForce } = this.path;
    if (isOnPath && step === 1) this.loose = false;
    const verdict = isOnPath ? "go on" : this.judgeDeparture();
    if (verdict !== "go on" || !this.loose) return verdict;
    const stepper = binding.stepper(body);
    if (binding.world.rules.length || stepper.constrained || typeof externalForce === "function")
      return "end";
    fly(stepper, scratch, 1, externalForce);
    track.put(step, this.left);
    track.put(step + 1, scratch.get(1));
    return verdict;
  }

  private judgeDeparture(): Verdict<B> {
    const { step, left, foreseen, loose, slight } = this;
    const { hits, doubts, collides, stepper } = this.path;
    if (this.isTakenBack()) return "end";
    if (slight)
      return distance(left, foreseen) > FAR_OFF * distance(left, stepper.start) ? slight : "go on";
    const drift = explain(this);
    const { cause } = drift;
    const isNoise = isRounding(left, foreseen);
    if (cause === "timestep")
      return this.binding.world.timesteps.varies || this.uneven ? "end" : drift;
    if (cause === "gravity" || cause === "damping") return drift;
    if (this.uneven && isNoise) return "end";
    if (loose && step === 1) return "go on";
    if (cause === "launch") return drift;

    // Past such a doubt, the path never claimed to be more than close.
    const past = doubts.filter((each) => each.step <= step);
    const doubt = past.find((each) => each.cause !== "listener" && each.cause !== "game-code");
    if (doubt?.cause === "steered" && !loose) {
      const body = doubt.body === this.path.body ? undefined : doubt.body;
      const { message } = doubt;
      this.slight = {
        ...drift,
        cause: body ? "contact" : "force",
        body,
        force: undefined,
        message,
      };
      return "go on";
    }
    if (doubt || (this.rounded && isNoise)) return "end";
    const wasFree = !this.touched?.length;
    if (cause !== "contact" && wasFree) return drift;
    if (!collides) return "end";
    const isSurprise = drift.body && wasFree && hits.every((hit) => hit.body !== drift.body);
    if (isSurprise) return drift;
    if (loose) return "end";
    if (!this.stale || cause !== "contact" || past.length) return drift;
    this.slight = drift;
    return "go on";
  }

  /** Whether the game has put the body elsewhere, stopped it or caught it between two steps, away from any hit. */
  private isTakenBack(): boolean {
    const { step, found, earlier } = this;
    if (!earlier || this.firstStruckAt(step - 1)) return false;
    return (
      !isRounding(found, earlier) ||
      (!lengthOf(velocityOf(found)) && lengthOf(velocityOf(earlier)) > 0) ||
      this.frozen ||
      (this.binding.stepper(this.path.body).constrained && !this.settings.constrained)
    );
  }

  private isNearLaunch(): boolean {
    const { found, was } = this;
    const { body, stepper } = this.path;
    const meant = meantBy(stepper);
    const isSame = nearPlace(found, was) && nearPlace(velocityOf(found), velocityOf(was));
    if (isSame && !lengthOf(stepper.pendingAcceleration)) return false;
    return (
      distance(sentWith(this.live, body, stepper), meant) <= NEAR_LAUNCH * lengthOf(meant) &&
      distance(found, was) <= NEAR_START * lengthOf(meant) * Math.abs(stepper.scheme.c)
    );
  }
}
