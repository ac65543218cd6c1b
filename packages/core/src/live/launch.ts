import type { Binding } from "../binding/binding.js";
import { fly } from "../flight/stepper.js";
import { checkFinite, Track } from "../flight/track.js";
import { fail } from "../input/error.js";
import {
  type Launch,
  type Launched,
  readDelay,
  resolved,
  stillProvisional,
  waitingLaunches,
} from "../input/launch.js";
import { launchIn } from "../predict/options.js";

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

/** The `launch` call. It returns the function that calls off a launch that is still waiting. */
export function applyLaunch<B>(binding: Binding<B>, value: unknown, options: Launch): () => void {
  const { adapter, world } = binding;
  const given = launchIn("launch", options);
  const body = binding.body("body", value, given);
  const delay = readDelay(options);
  if (!given) {
    if (delay) fail("conflict", "delay needs a launch to wait for, such as a velocity.");
    return () => {};
  }
  checkFlight(binding, body, given);
  const launch = stillProvisional(given, options);
  const apply = () => {
    const latest = resolved(launch, body);
    world.drivers.get(body)?.end?.(false);
    world.launch(body, latest);
  };
  // In mid-step the solver has yet to work on this step's velocities, and would spoil a new one.
  const wait = delay + (adapter.live?.midStep() ? 1 : 0);
  if (!wait) {
    apply();
    return () => {};
  }

  binding.live("delay");
  const membership = binding.membership(body);
  const entry = { body, launch: given, due: world.steps + wait };
  if (delay) waitingLaunches(world).add(entry);
  const stop = binding.listen(
    {
      before() {},
      after() {
        const stays = binding.membership(body) === membership;
        if (stays && world.steps < entry.due) return;
        stop();
        if (stays) apply();
      },
    },
    () => waitingLaunches(world).delete(entry),
  );
  return stop;
}
