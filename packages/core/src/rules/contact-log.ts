import type { Impact, Locate } from "../adapter/contact-listener.js";
import { blankKinematics, type Kinematics } from "../flight/track.js";
import { norm, type Vec, withLength } from "../math/vector.js";

/** The beginning of a contact between two live bodies. */
export interface Touch<B> extends Impact {
  a: B;
  b: B;
  sensor: boolean;
  /** False for a sensor, and for a contact that a rule let pass. */
  solid: boolean;
  /** False if the engine gave no geometry, so that the bodies' motion stands in for it. */
  located: boolean;
  point: Vec;
  /** From a toward b. */
  normal: Vec;
}

const NONE: never[] = [];

const [spareA, spareB] = [blankKinematics(), blankKinematics()];

/** Collects the contacts that begin in one step. */
export class ContactLog<B> {
  private touches: Touch<B>[] = NONE;
  /** The first `indexed` of them by their first body. Most logs are never searched. */
  private byBody = new Map<B, Touch<B>[]>();
  private indexed = 0;

  constructor(private readonly read: (body: B, into: Kinematics) => Kinematics) {}

  add(a: B, b: B, sensor: boolean, locate: Locate): Touch<B> {
    const first = this.read(a, spareA);
    const second = this.read(b, spareB);
    const found = locate();
    const { x, y } =
      found?.point ?? (norm(first.vx, first.vy) >= norm(second.vx, second.vy) ? first : second);
    const spinA = found ? first.spin : 0;
    const spinB = found ? second.spin : 0;
    const closingX = first.vx - spinA * (y - first.y) - (second.vx - spinB * (y - second.y));
    const closingY = first.vy + spinA * (x - first.x) - (second.vy + spinB * (x - second.x));
    const normal = withLength(found?.normal ?? { x: closingX, y: closingY }, 1);
    const approachSpeed = Math.max(0, closingX * normal.x + closingY * normal.y);
    const touch: Touch<B> = {
      a,
      b,
      sensor,
      solid: !sensor,
      located: !!found,
      point: { x, y },
      normal,
      impulse: 0,
      approachSpeed,
    };
    if (this.touches === NONE) this.touches = [];
    this.touches.push(touch);

    return touch;
  }

  /** This step's solid touches between two bodies. */
  between(a: B, b: B): readonly Touch<B>[] {
    if (this.touches === NONE) return NONE;
    for (; this.indexed < this.touches.length; this.indexed++) {
      const touch = this.touches[this.indexed];
      if (!this.byBody.get(touch.a)?.push(touch)) this.byBody.set(touch.a, [touch]);
    }
    const touches = [...(this.byBody.get(a) ?? NONE), ...(this.byBody.get(b) ?? NONE)];
    return touches.filter((touch) => !touch.sensor && (touch.b === a || touch.b === b));
  }

  /** Gives this step's touches, and starts on the next. */
  endStep(): readonly Touch<B>[] {
    const { touches } = this;
    if (this.indexed) this.byBody = new Map();
    this.indexed = 0;
    this.touches = NONE;
    return touches;
  }
}
