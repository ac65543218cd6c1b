import { checkBody, checkNumbers, fail, type Launched, reject } from "truearc/adapter";
import type { Roll } from "./composites.js";
import type { Host } from "./host.js";
import type { Body } from "./internals.js";

/** Refuses a body that Matter would turn to NaN or step twice, and a launch that this Matter cannot make. */
export function checkLaunch(host: Host, roll: Roll, body: Body, launch?: Launched): void {
  const { position: p, positionPrev: q, force, mass, timeScale } = body;
  const { gravity } = host.engine;
  if (roll.hasTwice(body)) {
    fail("conflict", "The body is in the world twice. Add it once; a launch adds it too.");
  }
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
  if (scale === undefined || scale === 1 || host.gravity(body) === "scale") return;
  if (host.gravity(body) === "shared")
    fail(
      "unsupported",
      `Got gravityScale ${scale}, but this Matter has no gravity scale for one body.`,
    );
  if (scale) reject("gravityScale", "0 or 1 in Phaser 3", scale, "unsupported");
}
