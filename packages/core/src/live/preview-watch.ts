import type { LiveTier } from "../adapter/adapter.js";
import type { Drift } from "../flight/drift.js";
import { fly, type Stepper } from "../flight/stepper.js";
import { Track, velocityOf } from "../flight/track.js";
import { distance, plus, type Vec, ZERO } from "../math/vector.js";
import type { PathBuffer } from "../predict/path.js";
import { explainDrift } from "./drift.js";
import { isRounding, isTakenBack, nearPlace, type Observed } from "./drift-evidence.js";
import { type Verdict, Watch } from "./watch.js";

/** A launch within this share of its preview's is the one that was meant. A pointer moves a little as it lets go. */
const NEAR_LAUNCH = 0.05;

/** And it starts within this many steps' travel of it. */
const NEAR_START = 6;

/** Where steering was allowed for, a body has left its path once it is off by this share of its way from the start. */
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
  protected override ignoresAngle = true;
  protected override tail = TAIL;
  /** True if the launch was not quite the path's. Each step is then foreseen from the one before, while nothing is touched. */
  private loose = false;
  private last?: Vec;

  /** True if the world has stepped since the path was made, so that what it meets may have stirred. */
  stale = false;
  /** A departure at such a body, until it grows large enough to be seen. */
  private slight?: Drift<B>;

  override before(timestep: number): void {
    if (!this.step && this.binding.membership(this.body) === "in") this.loose = this.isNearLaunch();
    super.before(timestep);
  }

  /** Whether a new path of the body in flight sets out from this one and goes elsewhere, so that the game knows better. */
  isOutdatedBy({ track, steps }: PathBuffer<B>): boolean {
    const { step, expected } = this;
    const ahead = Math.min(steps, expected.last - step);
    const [was, now] = [expected.track.get(step), track.get(0)];
    const setsOut = this.loose || nearPlace(velocityOf(was), velocityOf(now));
    return step > 0 && setsOut && !nearPlace(expected.track.get(step + ahead), track.get(ahead));
  }

  protected override judge(seen: Observed<B>): Verdict<B> {
    const { expected, body, loose } = this;
    const { step, after, touchedBefore } = seen;
    const isFarOff =
      distance(after, expected.track.get(step)) > FAR_OFF * distance(after, expected.stepper.start);
    if (
      this.slight ? !nearPlace(seen.before, this.last ?? seen.before) : isTakenBack(expected, seen)
    )
      return "end";
    this.last = after;
    if (this.slight) return isFarOff ? this.slight : "go on";
    const drift = explainDrift(expected, seen);
    const { cause } = drift;
    if (cause === "timestep") {
      const isUsual = this.binding.world.timesteps.varies || seen.uneven;
      return isUsual ? "end" : drift;
    }
    if (cause === "gravity" || cause === "damping") return drift;
    if (loose && step === 1) return "go on";
    if (cause === "launch") return drift;

    // Past such a doubt, the path never claimed to be more than close.
    const doubt = expected.doubts.find(
      (each) => each.step <= step && each.cause !== "listener" && each.cause !== "game-code",
    );
    if (doubt?.cause === "steered" && !loose) {
      if (!isFarOff) return "go on";
      const other = doubt.body === body ? undefined : doubt.body;
      const { message } = doubt;
      return {
        ...drift,
        cause: other ? "contact" : "force",
        body: other,
        force: undefined,
        message,
      };
    }
    if (doubt || (this.rounded && isRounding(after, expected.track.get(step)))) return "end";
    if (cause !== "contact" && !touchedBefore.length) return drift;
    const isSurprise =
      drift.body && !touchedBefore.length && expected.hits.every((hit) => hit.body !== drift.body);
    const isHeard = expected.doubts.some((each) => each.step <= step);
    if (
      this.stale &&
      cause === "contact" &&
      !isSurprise &&
      !isHeard &&
      !loose &&
      expected.collides
    ) {
      this.slight = drift;
      return "go on";
    }
    return expected.collides && (!loose || isSurprise) ? drift : "end";
  }

  protected override prepare(): Verdict<B> {
    const { binding, body, step } = this;
    const { track, externalForce } = this.expected;
    const now = this.live.controls.read(body);
    if (step === 1 && nearPlace(now, track.get(1))) this.loose = false;
    if (!this.loose) return super.prepare();
    const stepper = binding.stepper(body);
    if (binding.world.rules.length || stepper.constrained || typeof externalForce === "function")
      return "end";
    fly(stepper, scratch, 1, externalForce);
    track.put(step, now);
    track.put(step + 1, scratch.get(1));
    return "go on";
  }

  private isNearLaunch(): boolean {
    const { live, body } = this;
    const { stepper } = this.expected;
    const { start, scheme, pendingAcceleration } = stepper;
    const now = live.controls.read(body);
    const isSame = nearPlace(now, start) && nearPlace(velocityOf(now), velocityOf(start));
    if (isSame && !distance(pendingAcceleration, ZERO)) return false;
    const meant = meantBy(stepper);
    const speed = distance(meant, ZERO);
    return (
      distance(sentWith(live, body, stepper), meant) <= NEAR_LAUNCH * speed &&
      distance(now, start) <= NEAR_START * speed * Math.abs(scheme.c)
    );
  }
}
