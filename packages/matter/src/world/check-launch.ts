import { checkBody, checkNumbers, fail, type Launched, reject } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";

/** Refuses a body that Matter would turn to NaN, and a launch that this Matter cannot make. */
export function checkLaunch(runtime: Runtime, body: Body, launch?: Launched): void {
  const { position: p, positionPrev: q, force, mass, timeScale } = body;
  const { gravity } = runtime.engine;
  checkNumbers({
    position: p.x + p.y + body.angle,
    velocity: q.x + q.y + body.anglePrev,
    force: force.x + force.y + body.torque,
    frictionAir: body.frictionAir,
    gravity: gravity.x + gravity.y + (gravity.scale ?? 0),
  });
  checkBody(
    timeScale > 0 && body.deltaTime > 0,
    "timeScale",
    "above 0, or Matter makes it NaN",
    timeScale,
  );
  if (body.isStatic && !launch) return;
  const released = (body.isStatic && body._original) || body;
  const fix = "finite and above 0 (create the body dynamic, then call setStatic(true) once)";
  checkBody(released.mass > 0 && released.mass < Infinity, "mass", fix, mass);
  checkBody(released.inertia > 0, "inertia", "above 0", released.inertia);

  const scale = launch?.gravityScale;
  if (scale === undefined || scale === 1 || runtime.gravity(body) === "scale") return;
  if (runtime.gravity(body) === "shared")
    fail(
      "unsupported",
      `Got gravityScale ${scale}, but this Matter has no gravity scale for one body.`,
    );
  if (scale) reject("gravityScale", "0 or 1 in Phaser 3", scale, "unsupported");
}
