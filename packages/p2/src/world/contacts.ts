import { type ContactListener, type ContactPoint, type Impact, placed } from "truearc/adapter";
import {
  type Body,
  CIRCLE,
  type ContactEquation,
  HEIGHTFIELD,
  type Link,
  type Overlap,
  type World,
  type WorldEvent,
} from "../engine/internals.js";
import { toVec } from "../engine/version.js";
import { changeContact } from "./contact-change.js";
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

/** The end of the run of one pair's equations that starts at `start`. They always come together. */
function endOfRun(equations: Link[], start: number, pair: Link): number {
  let end = start;
  while (end < equations.length && samePair(equations[end], pair)) end++;
  return end;
}

/** p2 fires `beginContact` when a circle meets a corner of a heightfield, but not when it meets a face. */
const isCircleOnTerrain = ({ shapeA, shapeB }: Overlap) =>
  (shapeA.type | shapeB.type) === (CIRCLE | HEIGHTFIELD);

/** Turns the events of a world, live or shadow, into what a ContactListener hears. */
export class ContactReporter {
  listener: ContactListener<Body> | undefined;
  private readonly impacts: [Impact, ContactEquation[]][] = [];

  constructor(
    private readonly world: World,
    private readonly original: (body: Body) => Body,
  ) {}

  hear(event: WorldEvent): void {
    if (event.type === "beginContact") this.begin(event);
    else if (event.type === "preSolve") this.beforeSolve();
    else if (event.type === "postStep") this.finish();
  }

  private begin(event: WorldEvent): void {
    const { bodyA, bodyB, shapeA, shapeB } = event;
    const sensor = !isSolid(bodyA, shapeA) || !isSolid(bodyB, shapeB);
    let equations = shapeA.sensor || shapeB.sensor ? [] : (event.contactEquations ?? []);
    const [first] = equations;
    if (!sensor && isCircleOnTerrain(event)) {
      // It has rolled here from a face, and that contact was reported.
      if (!first.firstImpact) return;
      equations = this.world.narrowphase.contactEquations.filter(
        (each) => each.shapeA === first.shapeA && each.shapeB === first.shapeB,
      );
    }
    const { listener, original } = this;
    const impact = listener?.began(original(bodyA), original(bodyB), sensor, () =>
      contactPointOf(first, bodyA),
    );
    if (impact && !sensor) this.impacts.push([impact, equations.slice()]);
  }

  private beforeSolve(): void {
    const { contactEquations: contacts, frictionEquations: frictions } = this.world.narrowphase;
    const solving = !!this.listener?.solving;
    for (let start = 0, friction = 0; start < contacts.length; ) {
      const pair = contacts[start];
      const end = endOfRun(contacts, start + 1, pair);
      const frictionEnd = solving ? endOfRun(frictions, friction, pair) : 0;
      if (solving || pair.firstImpact) this.report(start, end, friction, frictionEnd);
      start = end;
      friction = frictionEnd;
    }
  }

  /** Gives the impacts their impulses, now that the step has been solved. */
  private finish(): void {
    const { impacts, world } = this;
    if (!impacts.length) return;
    for (const [impact, equations] of impacts.splice(0)) {
      for (const { enabled, multiplier } of equations) {
        if (enabled && world.solveConstraints) impact.impulse += multiplier * world.lastTimeStep;
      }
    }
  }

  /** Reports one pair of bodies, given the ranges of its contact and friction equations. */
  private report(start: number, end: number, frictionStart: number, frictionEnd: number): void {
    const { world, listener, original } = this;
    const { contactEquations: contacts, frictionEquations: frictions } = world.narrowphase;
    let solid = start;
    while (solid < end && !contacts[solid].enabled) solid++;
    if (solid === end || !listener) return;
    const equation = contacts[solid];
    const { bodyA, bodyB } = equation;
    const landed =
      equation.firstImpact &&
      isCircleOnTerrain(equation) &&
      !world.overlapKeeper.bodiesAreOverlapping(bodyA, bodyB);
    if (!landed && !listener.solving) return;

    const [a, b] = [original(bodyA), original(bodyB)];
    const locate = () => contactPointOf(equation, bodyA);
    const impact = landed && listener.began(a, b, false, locate);
    if (impact) this.impacts.push([impact, contacts.slice(start, end)]);
    const change = listener.solving?.(a, b, locate);
    if (change)
      changeContact(
        world,
        change,
        contacts.slice(start, end),
        frictions.slice(frictionStart, frictionEnd),
      );
  }
}
