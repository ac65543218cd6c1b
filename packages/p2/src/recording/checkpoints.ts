// Lets a shot take in a recorded island in mid-flight. No rule acts on such an island, so all that a
// step does not change is still as it is in the live world.

import type { Body, Constraint, Link, Overlap } from "../engine/internals.js";
import { endsOf, integrates, setPair, sleepsByIsland } from "../engine/version.js";
import type { BodyEntry } from "../shadow/body-entry.js";
import { copyConstraint, copySpring } from "../shadow/copy-links.js";
import { addContacts, type Contacts, contactsOf } from "../shadow/populate.js";
import type { ShadowWorld } from "../shadow/shadow-world.js";

/** The numbers that are saved for each body. */
const STRIDE = 10;

export interface P2Checkpoint extends Contacts {
  /** The live movers, in the order of the sweep. */
  bodies: Body[];
  states: Float64Array;
  /** Copies of the joints, each with its live ends. */
  constraints: [Constraint, Body[]][];
  springs: [Link, Body[]][];
}

export function save(shadow: ShadowWorld): P2Checkpoint {
  const { world, bodyList } = shadow;
  const { original } = bodyList;
  const movers = (world.broadphase.axisList ?? world.bodies)
    .map((copy) => bodyList.of(copy))
    .filter(({ mover }) => mover);
  const states = new Float64Array(STRIDE * movers.length);
  let i = 0;
  for (const { copy, edge, side } of movers) {
    states[i++] = copy.position[0];
    states[i++] = copy.position[1];
    states[i++] = copy.velocity[0];
    states[i++] = copy.velocity[1];
    states[i++] = copy.angle;
    states[i++] = copy.angularVelocity;
    states[i++] = copy.sleepState;
    states[i++] = copy.idleTime;
    states[i++] = edge;
    states[i++] = side;
  }
  const { contacts, overlaps } = contactsOf(world);
  const ofLive = ({ bodyA, bodyB, shapeA, shapeB }: Overlap) => ({
    bodyA: original(bodyA),
    bodyB: original(bodyB),
    shapeA,
    shapeB,
  });
  return {
    bodies: movers.map(({ body }) => body),
    states,
    constraints: world.constraints.map((each) => [
      copyConstraint(each, endsOf(each), shadow),
      endsOf(each).map(original),
    ]),
    springs: world.springs.map((each) => [each, endsOf(each).map(original)]),
    contacts: contacts.map(ofLive),
    overlaps: overlaps.map(ofLive),
  };
}

function restore(entry: BodyEntry, states: Float64Array, i: number): void {
  const { copy } = entry;
  setPair(copy.position, states[i], states[i + 1]);
  setPair(copy.velocity, states[i + 2], states[i + 3]);
  setPair(copy.force, 0, 0);
  copy.angularForce = 0;
  copy.angle = states[i + 4];
  copy.angularVelocity = states[i + 5];
  copy.sleepState = states[i + 6] | 0;
  copy.idleTime = states[i + 7];
  copy.aabbNeedsUpdate ||= integrates(copy);
  entry.edge = states[i + 8];
  entry.side = states[i + 9] | 0;
}

/** False where an order or an island would depend on steps that were taken apart. */
export function adopt(shadow: ShadowWorld, saved: P2Checkpoint, bodies: readonly Body[]): boolean {
  const { world, bodyList, reach } = shadow;
  const wanted = new Set(bodies);
  const places = saved.bodies.flatMap((body, i) => (wanted.has(body) ? [i] : []));
  const tied = (i: number) =>
    bodyList.movers.some(({ edge }) => edge === saved.states[STRIDE * i + 8]);
  if (sleepsByIsland(world) || world.constraints.length || world.springs.length) return false;
  if (
    places.length < bodies.length ||
    places.some(tied) ||
    bodies.some((body) => bodyList.get(body))
  )
    return false;

  bodyList.retire(Infinity);
  for (const i of places) {
    const entry = bodyList.add(saved.bodies[i]);
    restore(entry, saved.states, STRIDE * i);
    bodyList.enlist(entry);
  }
  const held = ([, ends]: [Link, Body[]]) => ends.some((end) => wanted.has(end));
  world.constraints = saved.constraints
    .filter(held)
    .map(([each, ends]) => copyConstraint(each, ends.map(reach.join), shadow));
  world.springs = saved.springs
    .filter(held)
    .map(([each, ends]) => copySpring(each, ends.map(reach.join), shadow));
  bodyList.sort(({ edge }) => edge);
  addContacts(world, saved, (body) => wanted.has(body));
  const pairs = bodyList.view.world.disabledBodyCollisionPairs;
  const theirs = pairs.filter((body, i) => wanted.has(body) || wanted.has(pairs[i ^ 1]));
  shadow.setDisabled([...shadow.disabled, ...theirs]);
  return true;
}
