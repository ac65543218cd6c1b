/** After a longer pause than this, in seconds, the lost time is dropped. */
const MAX_FRAME = 0.1;

/** Calls `step` a fixed number of times per second, whatever the display's rate, then `frame`. */
export function runLoop(stepsPerSecond: () => number, step: () => void, frame: () => void): void {
  let last: number | undefined;
  // Starting half a step ahead keeps timer jitter from skipping and doubling steps.
  let owed = 0.5;

  function tick(now: number) {
    requestAnimationFrame(tick);
    owed += Math.min((now - (last ?? now)) / 1000, MAX_FRAME) * stepsPerSecond();
    last = now;
    for (; owed >= 1; owed--) step();
    frame();
  }

  requestAnimationFrame(tick);
}
