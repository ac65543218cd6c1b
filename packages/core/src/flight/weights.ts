import type { Scheme } from "./scheme.js";

/**
 * Below this value of steps × |1 − a|, the geometric sums are taken from their series. Their
 * closed forms subtract nearly equal numbers there, and lose every digit as damping goes to 0.
 */
const SERIES_BELOW = 0.1;

/** Terms of that series. The last is under 1e-18 of the first. */
const SERIES_TERMS = 10;

/** Recent sums, as a, k, S and T. A search asks for the same few steps again and again, often powers of two, so the count is prime. */
const SLOTS = 509;
const known = new Float64Array(4 * SLOTS);

/**
 * Works out S(k) = 1 + a + … + a^(k−1) and T(k) = S(0) + … + S(k−1), and gives their place in
 * `known`.
 */
function sums(a: number, k: number): number {
  const slot = 4 * ((k >>> 0) % SLOTS);
  if (known[slot] === a && known[slot + 1] === k) return slot;
  const loss = 1 - a;
  let s: number;
  let t = 0;
  if (Math.abs(k * loss) < SERIES_BELOW) {
    let term = (k * (k - 1)) / 2;
    for (let i = 0; i < SERIES_TERMS; i++) {
      t += term;
      term *= (-loss * (k - i - 2)) / (i + 3);
    }
    s = k - loss * t;
  } else {
    s = (1 - (a > 0 ? Math.exp(k * Math.log(a)) : a ** k)) / loss;
    t = (k - s) / loss;
  }
  known[slot] = a;
  known[slot + 1] = k;
  known[slot + 2] = s;
  known[slot + 3] = t;
  return slot;
}

/**
 * What the state at one step owes to the launch velocity, to a constant acceleration and to an
 * acceleration that acts in the first step only. The state is linear in all three.
 */
export class Weights {
  moveByVelocity = 0;
  moveByConstant = 0;
  moveByPending = 0;
  speedByVelocity = 0;
  speedByConstant = 0;
  speedByPending = 0;

  /** Sets the weights for step `n`, in constant time. A fraction is interpolated. */
  set({ a, b, c, d }: Scheme, n: number): this {
    const loss = 1 - a;
    const whole = Math.floor(n);
    const t = n - whole;
    const slot = sums(a, Math.max(whole - 1, 0));
    const s0 = known[slot + 2];
    const t0 = known[slot + 3];
    const s1 = whole ? 1 + a * s0 : 0;
    const sum = s1 + t * (1 - loss * s1);
    const sumBefore = s0 + t * (s1 - s0);
    const pendingShare = Math.min(n, 1);
    this.moveByVelocity = c * sum;
    this.moveByConstant = c * b * (t0 + s0 + t * s1) + d * n;
    this.moveByPending = d * pendingShare + c * b * sumBefore;
    this.speedByVelocity = 1 - loss * sum;
    this.speedByConstant = b * sum;
    this.speedByPending = b * (pendingShare - loss * sumBefore);
    return this;
  }
}

/**
 * The step at which a body stops gaining along some direction, given its velocity after step 1 and
 * its acceleration along that direction (which must be negative). For `a` above 0.
 */
export function turningStep(
  { a, b, c, d }: Scheme,
  velocity: number,
  acceleration: number,
): number {
  const loss = 1 - a;
  const move = c * velocity + d * acceleration;
  if (move <= 0) return 1;
  // Each step's move is the last one's times a, plus this.
  const gain = (c * b + loss * d) * acceleration;
  const steps = loss ? Math.log1p((loss * move) / -gain) / -Math.log1p(-loss) : move / -gain;
  return 1 + Math.ceil(steps);
}
