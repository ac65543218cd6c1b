import type { Miss, Shot } from "./aim/shot.js";
import type { Context } from "./context.js";
import { type Launch, readLaunch } from "./launch.js";
import { launchIn } from "./options.js";

/** Where a Shot that was solved in mid-step keeps the way to solve it again. A spread copies it. */
const RESOLVE = Symbol("resolve");

type Provisional = Launch & { [RESOLVE]?: () => Shot<unknown> | Miss<unknown> };

/**
 * Solves a shot. Inside a collision callback the body is still to be bounced and moved before
 * `launch` takes effect, so the Shot is marked to be solved again at that moment.
 */
export function solved<B>(context: Context<B>, solve: () => Shot<B> | Miss<B>): Shot<B> | Miss<B> {
  const answer = solve();
  return context.adapter.midStep() ? Object.assign(answer, { [RESOLVE]: solve }) : answer;
}

/** The `launch` call. */
export function applyLaunch<B>(context: Context<B>, value: unknown, options: Provisional): void {
  const { adapter, clock } = context;
  const launch = launchIn("launch", options);
  const body = context.body("body", value, launch);
  if (!launch) return;
  const apply = () => {
    const again = options[RESOLVE]?.();
    const shot = again && (again.ok ? again : again.closest);
    clock.drivers.get(body)?.end?.(false);
    adapter.launch(body, (shot && readLaunch(shot)) ?? launch);
  };
  if (!adapter.midStep()) {
    apply();
    return;
  }

  // The solver has yet to work on this step's velocities, and would spoil a new one.
  const membership = adapter.membership(body);
  const stop = context.listen({
    before() {},
    after() {
      stop();
      if (adapter.membership(body) === membership) apply();
    },
  });
}
