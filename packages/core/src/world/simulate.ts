import type { Shadow } from "../engine.js";
import { toPush } from "../flight/stepper.js";
import type { Launched } from "../launch.js";
import type { Recording } from "../path.js";
import { norm } from "../vector.js";
import type { Census } from "./census.js";
import { ContactLog } from "./contacts.js";
import type { Corridor } from "./corridor.js";
import type { Forecast, Stop } from "./forecast.js";

/** One pass of a shadow over a path. */
export interface Run<B> {
  forecast: Forecast<B>;
  census: Census<B>;
  /** The bodies that are simulated from step 0. */
  movers: Set<B>;
  path: Recording<B>;
  launch: Launched | undefined;
  steps: number;
  stop: Stop<B> | undefined;
  /** Given if the body is the only mover, so that the stepper can take over where nothing is near. */
  corridor: Corridor | undefined;
  /** The path already holds free flight up to this step. */
  clear: number;
}

/** Solver steps before a try to hand back to the stepper. The wait doubles while tries gain little. */
const HANDBACK_EVERY = 8;

/** Copying a body in costs about as much as this many steps of it. */
const OPENING_WORK = 8;

/** Fills a path from a shadow. Returns its last step, or the movable bodies that it met and did not hold. */
export function simulate<B>(shadow: Shadow<B>, run: Run<B>): number | B[] {
  const { forecast, census, movers, path, launch, steps, stop, corridor } = run;
  const { body, context, conditions } = forecast;
  forecast.work += OPENING_WORK * movers.size;
  const { collide, rule, everyContact } = conditions;
  const ignores = collide ? conditions.ignores : () => true;
  const paths = [path, ...path.others];
  const log = new ContactLog(paths, rule);
  const met: B[] = [];
  const drivers = new Map(
    context
      .drivers()
      .filter(([driven]) => !launch || driven !== body)
      .map(([driven, driver]) => [driven, driver.fork()]),
  );
  shadow.open(census.scene, [...movers], {
    subject: body,
    meet: census.meeter(shadow, movers, (other) => met.push(other)),
    beforeStep(seconds) {
      for (const [driven, driver] of drivers) driver.steer(shadow, shadow.copyOf(driven), seconds);
    },
    ignores: ignores && ((a, b) => (a === body ? ignores(b) : b === body && ignores(a))),
    began: (a, b, sensor, spot) => log.began(a, b, sensor, spot),
    beganSilently: everyContact ? (a, b, spot) => log.began(a, b, false, spot) : undefined,
    passes: rule && ((a, b, spot) => log.passes(a, b, spot)),
  });
  const copies = paths.map((each) => shadow.copyOf(each.body));
  const [copy] = copies;
  const { track, stepper } = path;
  const push = toPush(path.wind, stepper, track);
  let { release } = conditions;
  if (release) shadow.release(copy, true);
  if (launch) shadow.launch(copy, launch);

  let { clear } = run;
  let wait = HANDBACK_EVERY;
  let handback = clear + wait;
  for (let step = 1; step <= steps; step++) {
    if (release?.(path.state(step - 1))) {
      shadow.release(copy, false);
      release = undefined;
    }
    if (push) shadow.push(copy, push(step - 1));
    if (step <= clear) {
      const next = track.get(step);
      if (norm(next.vx, next.vy) >= stepper.sleepSpeed && shadow.glide(copy, next)) continue;
    }
    log.step = step;
    shadow.step();
    forecast.work += movers.size;
    if (met.length) return met;
    for (const [driven, driver] of drivers) {
      if (driver.finish(shadow, shadow.copyOf(driven))) drivers.delete(driven);
    }
    for (let i = 0; i < paths.length; i++) paths[i].track.put(step, shadow.read(copies[i]));
    if (log.endStep(stop)) return step;
    for (const doomed of log.doomed) {
      shadow.remove(shadow.copyOf(doomed));
      drivers.delete(doomed);
      log.doomed.delete(doomed);
    }
    if (corridor && step >= handback) {
      clear = corridor(track, () => context.adapter.stepper(copy), step, steps);
      if (clear === steps) break;
      wait = clear > step + HANDBACK_EVERY ? HANDBACK_EVERY : 2 * wait;
      handback = clear + wait;
    }
  }
  return steps;
}
