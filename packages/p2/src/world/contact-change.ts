import type { ContactChange } from "truearc/adapter";
import {
  type ContactEquation,
  DYNAMIC,
  type FrictionEquation,
  type World,
} from "../engine/internals.js";

/** Alters the equations of one pair of bodies. p2 makes them anew in each step, so nothing lasts. */
export function changeContact(
  world: World,
  { pass, friction, restitution, surfaceSpeed }: ContactChange,
  contacts: ContactEquation[],
  frictions: FrictionEquation[],
): void {
  if (pass) {
    for (const equation of [...contacts, ...frictions]) equation.enabled = false;
    return;
  }
  if (restitution !== undefined)
    for (const equation of contacts) equation.restitution = restitution;
  if (friction && !frictions.length) {
    for (const contact of contacts) frictions.push(addFriction(world, contact));
  }
  for (const equation of frictions) {
    if (surfaceSpeed !== undefined) equation.relativeVelocity = -surfaceSpeed;
    if (friction === undefined) continue;
    const { bodyA: a, bodyB: b, shapeA, shapeB } = equation;
    const shares = frictions.filter(
      (each) => each.shapeA === shapeA && each.shapeB === shapeB,
    ).length;
    const reducedMass =
      a.type !== DYNAMIC
        ? b.mass
        : b.type !== DYNAMIC
          ? a.mass
          : (a.mass * b.mass) / (a.mass + b.mass);
    equation.frictionCoefficient = friction;
    equation.setSlipForce((friction * world.frictionGravity * reducedMass) / shares);
  }
}

/** Materials with no friction get no equation for it. p2 fills a new one from the last pair that it saw. */
function addFriction(world: World, contact: ContactEquation): FrictionEquation {
  const [a, b] = [contact.shapeA.material, contact.shapeB.material];
  const material = (a && b && world.getContactMaterial(a, b)) || world.defaultContactMaterial;
  const equation = world.narrowphase.createFrictionFromContact(contact);
  equation.enabled = contact.enabled;
  equation.stiffness = material.frictionStiffness;
  equation.relaxation = material.frictionRelaxation;
  equation.relativeVelocity = material.surfaceVelocity;
  world.narrowphase.frictionEquations.push(equation);
  return equation;
}
