import type { Controls } from "truearc/adapter";
import { type Body, isBody, isTile, type Part, type World } from "../engine/internals.js";
import type { bodyControls } from "../world/controls.js";
import { heldAs, original } from "../world/held.js";
import { disable } from "../world/launch.js";
import { membershipIn } from "../world/membership.js";
import type { Copies } from "./copies.js";
import type { StandIns } from "./stand-ins.js";

/** To be called for a copy whose settings are about to change. */
function changing(part: Part): Part {
  if (isBody(part)) heldAs(part).settings = undefined;
  return part;
}

/** What rules and follows do to the copies in a shadow. */
export function shadowControls(
  common: ReturnType<typeof bodyControls> & Pick<Controls<Part>, "launch">,
  live: World,
  copies: Copies,
  standIns: StandIns,
): Controls<Part> {
  return {
    ...common,
    bodies: () => [...copies.movers, ...copies.statics].filter((body) => copies.of(body)?.enable),
    membership(part) {
      if (isTile(part)) return standIns.holdsTile(part) ? "in" : "foreign";
      if (!isBody(part) || part.enable) return "in";
      return membershipIn(live, original(part)) === "foreign" ? "foreign" : "out";
    },
    place(part, position, angle) {
      common.place?.(part, position, angle);
      const body = original(part) as Body;
      if (!copies.statics.includes(body)) return;
      changing(part);
      if (!copies.displaced.includes(body)) copies.displaced.push(body);
    },
    setDamping: (part, linear, angular) => common.setDamping(changing(part), linear, angular),
    launch: (part, launch) => common.launch(changing(part), launch),
    remove(part) {
      if (isTile(part)) standIns.removeTile(part);
      else if (isBody(changing(part))) disable(part as Body);
    },
  };
}
