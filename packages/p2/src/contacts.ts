import { type ContactPoint, listen, placed, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  type ContactEquation,
  type Link,
  listenersOf,
  type Overlap,
  toVec,
  type World,
} from "./internals.js";
import { isSolid } from "./outlines.js";

function contactPointOf(
  equation: ContactEquation | undefined,
  first: Body,
): ContactPoint | undefined {
  if (!equation) return undefined;
  const { bodyA, contactPointA: lever, normalA: normal } = equation;
  const sign = bodyA === first ? 1 : -1;
  return {
    point: placed(lever[0], lever[1], toVec(bodyA.position), 0),
    normal: { x: sign * normal[0], y: sign * normal[1] },
  };
}

const samePair = (a: Link, b: Link) =>
  (a.bodyA === b.bodyA && a.bodyB === b.bodyB) || (a.bodyA === b.bodyB && a.bodyB === b.bodyA);

/** Tells the core of a shadow world's contacts, and switches off those that it lets pass. */
export function reportContacts(
  world: World,
  original: (copy: Body) => Body,
  host: () => ShadowHost<Body>,
): void {
  const { narrowphase, overlapKeeper } = world;

  function onBegin(event: Overlap & { contactEquations: ContactEquation[] }): void {
    const { bodyA, bodyB, shapeA, shapeB } = event;
    const equation = shapeA.sensor || shapeB.sensor ? undefined : event.contactEquations[0];
    const sensor = !isSolid(bodyA, shapeA) || !isSolid(bodyB, shapeB);
    host().began(original(bodyA), original(bodyB), sensor, () => contactPointOf(equation, bodyA));
  }

  function beforeSolve(): void {
    const { began, solving } = host();
    const { contactEquations, frictionEquations } = narrowphase;
    contactEquations.forEach((equation, i) => {
      const { bodyA, bodyB, enabled, firstImpact } = equation;
      // The equations of one pair of bodies come one after another.
      if (
        !enabled ||
        (contactEquations[i - 1]?.enabled && samePair(contactEquations[i - 1], equation))
      )
        return;
      const [a, b] = [original(bodyA), original(bodyB)];
      const locate = () => contactPointOf(equation, bodyA);
      // A circle that lands on the face of a heightfield is pushed back, but fires no beginContact.
      if (firstImpact && !overlapKeeper.bodiesAreOverlapping(bodyA, bodyB))
        began(a, b, false, locate);
      if (!solving?.(a, b, locate)?.pass) return;
      for (const each of [...contactEquations, ...frictionEquations]) {
        if (samePair(each, equation)) each.enabled = false;
      }
    });
  }

  listen(listenersOf(world), [
    ["beginContact", "first", onBegin],
    ["preSolve", "first", beforeSolve],
  ]);
}
