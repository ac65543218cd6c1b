import type { Scheme } from "truearc";
import { type Body, RADIANS } from "../engine/internals.js";
import { alwaysSetsAngle, angleOf, comingAngle, rotationOf } from "../engine/sprite.js";

/** Angular drag stops a spin only where it would overshoot 0 by more than this, in degrees per second. */
const DRAG_OVERSHOOT = 0.1;

/** The angular half of free flight. Spin turns the sprite and never the shape, so nothing else depends on it. */
export class Spinner {
  private readonly turns: boolean;
  private readonly hasSprite: boolean;
  /** Whether a frame with no turn still takes the angle through the sprite's conversions. */
  private readonly rounds: boolean;
  /** The sprite's rotation as the first step starts, or in degrees the angle of a body that has no sprite. */
  private readonly start: number;
  private readonly spin: number;
  private readonly gain: number;
  private readonly loss: number;
  private readonly max: number;

  constructor(
    /** It is kept only to tell its version of Phaser. */
    private readonly body: Body,
    private readonly h: number,
  ) {
    const { gameObject: sprite, allowRotation } = body;
    this.turns = allowRotation && body.moves;
    this.hasSprite = !!sprite;
    this.rounds = allowRotation && alwaysSetsAngle(body);
    this.spin = body.angularVelocity;
    this.gain = body.angularAcceleration * h;
    this.loss = body.allowDrag && !this.gain ? body.angularDrag * h : 0;
    this.max = body.maxAngular;
    this.start = comingAngle(body) * (sprite && sprite.rotation === undefined ? RADIANS : 1);
  }

  get irregularSteps(): number {
    const { turns, gain, loss, spin, hasSprite } = this;
    if (!turns || !(gain || spin)) return 0;
    return gain || loss || !hasSprite ? Infinity : +(Math.abs(spin) > this.max);
  }

  scheme(timestep: number): Scheme {
    const { h } = this;
    const c = this.turns ? h * RADIANS : 0;
    return { timestep, a: 1, b: h, c, d: c * h, maxSpeed: Infinity };
  }

  /** Fills in the angle and the spin of a track's steps after `from`, until they stop changing. Gives the last. */
  run(rest: Float64Array, from: number, to: number): number {
    const { turns, hasSprite, rounds, h, body } = this;
    let { spin, start: rotation } = this;
    let step = from + 1;
    for (let still = false; step <= to && !still; step++) {
      const degrees = hasSprite ? angleOf(rotation, body) : rotation;
      const next = turns ? spin + (this.next(spin) - spin) : spin;
      const turned = turns ? degrees + next * h : degrees;
      const sets = hasSprite && (turned !== degrees || rounds);
      const left = sets ? rotationOf(degrees + (turned - degrees), body) : rotation;
      still = next === spin && left === rotation;
      spin = next;
      rotation = left;
      rest[4 * step + 2] = turned * RADIANS;
      rest[4 * step + 3] = spin;
    }
    return step - 1;
  }

  private next(spin: number): number {
    const { gain, loss, max } = this;
    let next = spin + gain;
    if (loss) {
      if (spin - loss > -DRAG_OVERSHOOT) next = spin - loss;
      else next = spin + loss < DRAG_OVERSHOOT ? spin + loss : 0;
    }
    return Math.max(-max, Math.min(max, next));
  }
}
