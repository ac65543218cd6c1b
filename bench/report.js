import { mean, percentile } from "./measure.js";

export const shown = (micros) =>
  micros < 999.5
    ? `${micros.toPrecision(3)} µs`
    : `${(micros / 1000).toFixed(micros < 1e5 ? 2 : 0)} ms`;

const column = (text) => text.padStart(10);

/** Prints a line, and fails the run if it falls short of a target. */
export function note(label, text, met = true) {
  console.log(`  ${label.padEnd(48)}${text}${met ? "" : "   MISSES ITS TARGET"}`);
  if (!met) process.exitCode = 1;
}

export function reportTime(label, micros) {
  note(label, column(shown(micros)));
}

/** Prints a plain number, which may be at most `limit`. */
export function reportAtMost(label, value, limit, more = "") {
  note(label, `${column(value.toFixed(2))} (at most ${limit})${more}`, value <= limit);
}

function against(micros, baseline, target) {
  const ratio = baseline / micros;
  const goal = target ? ` (target ${target})` : "";
  return `${ratio.toFixed(ratio < 10 ? 1 : 0).padStart(7)}× ${shown(baseline)}${goal}`;
}

/** Prints a time beside its baseline. `target` is how many times faster it has to be. */
export function report(label, micros, baseline, target = 0) {
  const text = column(shown(micros)) + against(micros, baseline, target);
  note(label, text, baseline / micros >= target);
}

/** The same for the times of many frames. `limit` is the most that the 99th percentile may be. */
export function reportFrames(label, times, baseline, { target = 0, limit = Infinity } = {}) {
  const [usual, slow] = [mean(times), percentile(times, 0.99)];
  const cap = limit < Infinity ? ` (p99 under ${shown(limit)})` : "";
  note(
    label,
    `${column(shown(usual))}  p99${column(shown(slow))}${against(usual, baseline, target)}${cap}`,
    baseline / usual >= target && slow <= limit,
  );
}
