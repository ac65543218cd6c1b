import { do_not_optimize, measure } from "mitata";

/** The median time of a call, in microseconds. */
export async function time(call, seconds = 0.6) {
  const stats = await measure(() => do_not_optimize(call()), {
    min_cpu_time: seconds * 1e9,
    min_samples: 3,
    warmup_samples: 1,
  });
  return stats.p50 / 1000;
}

const shown = (micros) =>
  micros < 1000
    ? `${micros.toPrecision(3)} µs`
    : `${(micros / 1000).toFixed(micros < 1e5 ? 2 : 0)} ms`;

/** Prints a line, and fails the run if it falls short of a target. */
export function note(label, text, met = true) {
  console.log(`  ${label.padEnd(44)}${text}${met ? "" : "   UNDER TARGET"}`);
  if (!met) process.exitCode = 1;
}

/** Prints a time beside its baseline. `target` is how many times faster it has to be. */
export function report(label, micros, baseline, target = 0) {
  const ratio = baseline / micros;
  const goal = target ? ` (target ${target})` : "";
  note(
    label,
    `${shown(micros).padStart(10)}${ratio.toFixed(ratio < 10 ? 1 : 0).padStart(8)}×${goal}`,
    ratio >= target,
  );
}

export function reportBaseline(label, micros) {
  note(label, shown(micros).padStart(10));
}

/** The time of a launch and 180 real steps. */
export function timeSteps(sim, body, launch, seconds) {
  return time(() => {
    sim.predictor.launch(body, launch);
    for (let step = 0; step < 180; step++) sim.stepEngine();
  }, seconds);
}
