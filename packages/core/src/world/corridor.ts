import type { Scene } from "../engine.js";

/** A broadphase box reaches ahead of a moving body by fewer than this many steps' travel. */
const LOOK_AHEAD = 3;

/** Steps that are asked about at once. Only where that finds something are they halved. */
const STRETCH = 16;

/** Whether steps `from` to `to` of a flight stay more than `reach` away from all that `blocks`. */
export function isClear<B>(
  scene: Scene<B>,
  xy: Float64Array,
  from: number,
  to: number,
  reach: number,
  blocks: (body: B) => boolean,
): boolean {
  let found = false;
  const visit = (body: B) => {
    found ||= blocks(body);
  };

  function clear(first: number, last: number): boolean {
    let minX = xy[2 * first];
    let minY = xy[2 * first + 1];
    let maxX = minX;
    let maxY = minY;
    let stride = 0;
    for (let i = 2 * first + 2; i <= 2 * last; i += 2) {
      minX = Math.min(minX, xy[i]);
      minY = Math.min(minY, xy[i + 1]);
      maxX = Math.max(maxX, xy[i]);
      maxY = Math.max(maxY, xy[i + 1]);
      stride = Math.max(stride, Math.abs(xy[i] - xy[i - 2]), Math.abs(xy[i + 1] - xy[i - 1]));
    }
    const margin = reach + LOOK_AHEAD * stride;
    found = false;
    scene.near([minX - margin, minY - margin, maxX + margin, maxY + margin], visit);
    const middle = (first + last) >> 1;
    return !found || (middle > first && clear(first, middle) && clear(middle, last));
  }

  for (let step = from; step === from || step < to; step += STRETCH) {
    if (!clear(step, Math.min(step + STRETCH, to))) return false;
  }
  return true;
}
