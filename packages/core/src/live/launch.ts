import type { Miss, Shot } from "../aim/shot.js";
import { withToJSON } from "../aim/shot-data.js";
import type { Binding } from "../binding/binding.js";
import { fly } from "../flight/stepper.js";
import { checkFinite, Track } from "../flight/track.js";
import {
  type Launch,
  type Launched,
  RESOLVE,
  resolved,
  stillProvisional,
} from "../input/launch.js";
import { launchIn } from "../predict/options.js";

/**
 * Solves a shot. Inside a collision callback the body is still to be bounced and moved before
 * `launch` takes effect, so the Shot is marked to be solved again at that moment.
 */
export function solved<B, A extends Shot<B> | Miss<B>>(binding: Binding<B>, solve: () => A): A {
  return provisional(binding, withToJSON(solve()), solve);
}

/** Marks an answer that has just been found, if that was in mid-step. */
export function provisional<B, A extends Shot<B> | Miss<B>>(
  binding: Binding<B>,
  answer: A,
  solve: () => A,
): A {
  if (!binding.adapter.live?.midStep()) return answer;
  const resolve = () => {
    const again: Shot<B> | Miss<B> = solve();
    return again.ok ? again : again.closest;
  };
  return Object.assign(answer, { [RESOLVE]: resolve });
}

/** A launch is flown this far ahead, which is as far as `predict` goes by default at 60 Hz. */
const CHECKED_STEPS = 180;

/** In seconds: the timestep to check with while the game's own is unknown. */
const USUAL_TIMESTEP = 1 / 60;

const scratch = new Track();

/** Refuses a launch whose numbers are finite, but overflow in the engine's arithmetic. */
function checkFlight<B>(binding: Binding<B>, body: B, launch: Launched): void {
  const timestep =
    binding.knownTimestep() ?? USUAL_TIMESTEP * (binding.adapter.unitsPerSecond ?? 1);
  fly(binding.stepper(body, launch, timestep), scratch, CHECKED_STEPS);
  checkFinite(scratch.get(CHECKED_STEPS));
}

/** The `launch` call. */
export function applyLaunch<B>(binding: Binding<B>, value: unknown, options: Launch): void {
  const { adapter, world } = binding;
  const launch = launchIn("launch", options);
  const body = binding.body("body", value, launch);
  if (!launch) return;
  checkFlight(binding, body, launch);
  const apply = () => {
    const latest = resolved(stillProvisional(launch, options));
    world.drivers.get(body)?.end?.(false);
    adapter.launch(body, latest);
  };
  if (!adapter.live?.midStep()) {
    apply();
    return;
  }

  // The solver has yet to work on this step's velocities, and would spoil a new one.
  const membership = binding.membership(body);
  const stop = binding.listen({
    before() {},
    after() {
      stop();
      if (binding.membership(body) === membership) apply();
    },
  });
}
