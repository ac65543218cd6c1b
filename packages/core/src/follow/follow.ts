import type { Context } from "../context.js";
import { brief, fail } from "../error.js";
import { checkOptions, names, optional, readFunction } from "../input.js";
import { Driver } from "./driver.js";
import { type FollowOptions, readPlan } from "./plan.js";
import type { Route } from "./route.js";

/** A body that is being driven along a route. */
export interface Follower {
  /** True once it has arrived, been stopped, been launched or left the world. */
  readonly done: boolean;
  /** How far along it is, by time, from 0 to 1. A loop goes over that range again and again. */
  readonly progress: number;
  /** Brings the body to rest where it is. */
  stop(): void;
}

const KEYS = names("duration speed smooth loop orient ease maxForce onEnd");

export function follow<B>(
  context: Context<B>,
  value: unknown,
  route: Route,
  options: FollowOptions,
): Follower {
  checkOptions("follow", options, KEYS);
  const { adapter } = context;
  const { drivers } = context.clock;
  const body = context.body("body", value);
  if (!adapter.drivable(body)) {
    fail("unsupported", "No velocity moves a static body in this engine; make it kinematic.");
  }
  const onEnd = optional(readFunction, "onEnd", options.onEnd);
  const [plan, topSpeed] = readPlan(route, options, adapter.read(body), adapter.speedUnit);
  // Only a capped engine needs its timestep this early.
  const cap = adapter.maxTranslation ? adapter.maxTranslation() / context.timestep() : Infinity;
  if (topSpeed > cap) {
    fail(
      "over-limit",
      `The route needs a speed of ${brief(topSpeed)}, and the engine caps speed at ${brief(cap)}.`,
    );
  }

  drivers.get(body)?.end?.(true);
  const driver = new Driver<B>(plan);
  const gone = () => adapter.membership(body) !== "in";
  let halt = true;
  const stop = context.listen(
    {
      before(_timestep, seconds) {
        if (gone()) stop();
        else driver.steer(adapter, body, seconds);
      },
      after() {
        if (gone()) stop();
        else if (driver.finish(adapter, body)) {
          stop();
          onEnd?.();
        }
      },
    },
    () => {
      drivers.delete(body);
      if (halt) adapter.halt(body);
    },
  );
  driver.end = (toRest) => {
    halt = toRest;
    stop();
  };
  drivers.set(body, driver);

  return {
    get done() {
      return drivers.get(body) !== driver || gone();
    },
    get progress() {
      return plan.progressAt(driver.time);
    },
    stop,
  };
}
