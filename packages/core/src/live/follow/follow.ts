import type { Binding } from "../../binding/binding.js";
import { brief, fail } from "../../input/error.js";
import { checkOptions, type Keys, optional, readFunction } from "../../input/read.js";
import { Driver } from "../../rules/driver.js";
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

const KEYS: Keys<FollowOptions> = {
  duration: true,
  speed: true,
  smooth: true,
  loop: true,
  orient: true,
  ease: true,
  maxForce: true,
  onEnd: true,
};

export function follow<B>(
  binding: Binding<B>,
  value: unknown,
  route: Route,
  options: FollowOptions,
): Follower {
  checkOptions("follow", options, KEYS);
  const live = binding.live("follow");
  const { controls } = live;
  const { drivers } = binding.world;
  const body = binding.body("body", value);
  if (!live.drivable(body)) {
    fail("unsupported", "No velocity moves a static body in this engine; make it kinematic.");
  }
  const onEnd = optional(readFunction, "onEnd", options.onEnd);
  const [plan, topSpeed] = readPlan(route, options, controls.read(body), live.speedUnit);
  // Only a capped engine needs its timestep this early.
  const cap = live.maxTranslation ? live.maxTranslation() / binding.seconds() : Infinity;
  if (topSpeed > cap) {
    fail(
      "over-limit",
      `The route needs a speed of ${brief(topSpeed)}, and the engine caps speed at ${brief(cap)}.`,
    );
  }

  drivers.get(body)?.end?.(true);
  const driver = new Driver<B>(plan);
  const gone = () => binding.membership(body) !== "in";
  let halt = true;
  const stop = binding.listen(
    {
      before(_timestep, seconds) {
        if (gone()) stop();
        else driver.steer(controls, body, seconds);
      },
      after() {
        if (gone()) stop();
        else if (driver.finish(controls, body)) {
          stop();
          onEnd?.();
        }
      },
    },
    () => {
      drivers.delete(body);
      if (halt && binding.membership(body) !== "foreign")
        binding.world.habits.change(body, () => controls.halt(body));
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
