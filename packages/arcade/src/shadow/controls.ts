import type { Controls, Launched } from "truearc/adapter";
import { type Body, isBody, isTile, type Part, type World } from "../engine/internals.js";
import { bodyControls, type Phase } from "../world/controls.js";
import { disable } from "../world/launch.js";
import { membershipIn } from "../world/membership.js";
import type { Copies } from "./copies.js";
import type { StandIns } from "./stand-ins.js";

/** What the controls need of their shadow. */
export interface Controlled {
  readonly world: World;
  readonly copies: Copies;
  readonly standIns: StandIns;
  readonly phase: Phase;
  readonly movers: readonly Body[];
  readonly statics: ReadonlySet<Body>;
  readonly displaced: Body[];
  launch(copy: Part, launch: Launched): void;
}

/** What rules and follows do to the copies in a shadow. */
export function shadowControls(shadow: Controlled, live: World): Controls<Part> {
  const { world, copies, standIns } = shadow;
  const common = bodyControls(
    world,
    () => world._frameTime,
    () => shadow.phase,
  );
  /** To be called for a copy whose settings are about to change. */
  const changing = (part: Part) => {
    if (isBody(part)) copies.heldAs(part).settings = undefined;
    return part;
  };
  return {
    ...common,
    bodies: () =>
      [...shadow.movers, ...shadow.statics].filter((body) => copies.copyOf(body)?.enable),
    membership(part) {
      if (isTile(part)) return standIns.holdsTile(part) ? "in" : "foreign";
      if (!isBody(part) || part.enable) return "in";
      return membershipIn(live, copies.original(part)) === "foreign" ? "foreign" : "out";
    },
    place(part, position, angle) {
      common.place?.(part, position, angle);
      const body = isBody(part) && copies.original(part);
      if (!body || !shadow.statics.has(body)) return;
      changing(part);
      if (!shadow.displaced.includes(body)) shadow.displaced.push(body);
    },
    setDamping: (part, linear, angular) => common.setDamping(changing(part), linear, angular),
    launch: (part, launch) => shadow.launch(changing(part), launch),
    remove(part) {
      if (isTile(part)) standIns.removeTile(part);
      else if (isBody(changing(part))) disable(part as Body);
    },
  };
}
