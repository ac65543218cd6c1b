// A single-precision arctangent with the reduction and coefficients of the engine's maths library.
// Rounding Math.atan2 would be more accurate, and so differ from `rotation()` in the last bit.
const f = Math.fround;

const PI = f(Math.PI);
const PI_ERROR = f(-8.7422776573e-8);

/** atan of 1/2, 1, 3/2 and Infinity, each as a rounded value and the remainder. */
const ANCHORS = Float32Array.of(0.46364760399, 0.78539812565, 0.98279368877, 1.5707962513);
const REMAINDERS = Float32Array.of(
  5.012158244e-9,
  3.7748947079e-8,
  3.447321717e-8,
  7.5497894159e-8,
);

const [C0, C1, C2, C3, C4] = Float32Array.of(
  0.33333328366,
  -0.19999158382,
  0.14253635705,
  -0.10648017377,
  0.061687607318,
);

/** Below this, atan(x) rounds to x. Above the other, it rounds to a right angle. */
const TINY = 2 ** -12;
const HUGE = 2 ** 26;

/** x - atan(x), for a small x. */
function shortfall(x: number): number {
  const square = f(x * x);
  const fourth = f(square * square);
  const even = f(square * f(C0 + f(fourth * f(C2 + f(fourth * C4)))));
  const odd = f(fourth * f(C1 + f(fourth * C3)));
  return f(x * f(even + odd));
}

function fromAnchor(anchor: number, offset: number): number {
  return f(ANCHORS[anchor] - f(f(shortfall(offset) - REMAINDERS[anchor]) - offset));
}

function arctangent(slope: number): number {
  if (slope < TINY) return slope;
  if (slope < 7 / 16) return f(slope - shortfall(slope));
  if (slope < 11 / 16) return fromAnchor(0, f(f(2 * slope - 1) / f(2 + slope)));
  if (slope < 19 / 16) return fromAnchor(1, f(f(slope - 1) / f(slope + 1)));
  if (slope < 39 / 16) return fromAnchor(2, f(f(slope - 1.5) / f(1 + f(1.5 * slope))));
  return fromAnchor(3, f(-1 / slope));
}

/** What `rotation()` gives for a body whose rotation is stored as this cosine and sine. */
export function angleOf(cos: number, sin: number): number {
  const sign = sin < 0 || Object.is(sin, -0) ? -1 : 1;
  const slope = f(Math.abs(sin / cos));
  if (slope >= HUGE) return (sign * PI) / 2;
  const acute = arctangent(slope);
  return sign * (cos > 0 ? acute : f(PI - f(acute - PI_ERROR)));
}
