import type { Drift } from "truearc";
import type { Stage } from "../stage/stage.ts";
import { element, setText } from "./dom.ts";

/** A drift's `message` is for the game's developer, and in the engine's units. */
const DRIFTS: Partial<Record<Drift["cause"], string>> = {
  launch: "it set off otherwise",
  moved: "it was moved",
  timestep: "the step rate changed",
  gravity: "gravity changed",
  damping: "the damping changed",
  contact: "a contact went otherwise",
  force: "it was pushed",
};

function wordDrift({ step, cause }: Drift<unknown>): string {
  return `The body left its path at step ${step}: ${DRIFTS[cause] ?? "the game changed course"}.`;
}

/** Only an error of exactly 0 reads as 0. */
function pixels(error: number): string {
  if (!error) return "0 px";
  return `${error < 0.01 ? error.toExponential(1) : error.toFixed(2)} px`;
}

/** Shows what the stage's meter has measured. */
export function showReadout({ meter, status, warns, refusal }: Stage<unknown>): void {
  const { steps, step, error, drift, costs } = meter;
  setText("error", steps ? pixels(error) : "–");
  setText("steps", steps ? `worst of ${step} of ${steps} steps` : "measured once it moves");
  element("error").className = error ? "off" : "";
  const [first, ...rest] = costs.map(([name, cost]) => ({ name, cost: `${cost.toFixed(2)} ms` }));
  setText("cost", first?.cost ?? "–");
  const others = rest.map(({ name, cost }) => `; ${cost} per ${name}`).join("");
  setText("calls", first ? `per ${first.name}${others}` : "nothing predicted yet");
  setText("drift", drift ? wordDrift(drift) : "");
  setText("progress", status);
  element("progress").className = warns ? "off" : "";
  setText("refusal", refusal);
}

/** Empties the readout, and says why no scene is running. */
export function showNotice(notice: string): void {
  for (const id of ["error", "cost"]) setText(id, "–");
  for (const id of ["steps", "calls", "drift", "progress"]) setText(id, "");
  setText("refusal", notice);
}
