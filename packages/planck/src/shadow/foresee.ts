import type { Kinematics, ShadowHost } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import { Planck } from "../engine/planck.js";
import { viewOf } from "../world/view.js";
import { PlanckShadow } from "./shadow.js";

const nothing = () => undefined;

/** The host of a shadow that holds every body, and is not recorded. */
const HOST = { meet: nothing, began: nothing, doubt: nothing } as unknown as ShadowHost<Body>;

/** For the engine's probe: a body's state after some steps, by a shadow of its whole private world. */
export function foresee(body: Body, timestep: number, steps: number): Kinematics {
  const engine = new Planck(body.m_world, {});
  const view = viewOf(engine, timestep);
  const shadow = new PlanckShadow(engine);
  shadow.open(view, view.bodies, HOST);
  for (let i = 0; i < steps; i++) shadow.step();
  const state = shadow.read(shadow.copyOf(body));
  shadow.close();
  return state;
}
