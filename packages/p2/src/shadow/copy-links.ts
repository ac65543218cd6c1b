import { cannotRun, type ShadowHost } from "truearc/adapter";
import { ancestor, type Class, construct } from "../engine/classes.js";
import type { Body, Constraint, Equation, Link, Pair, World } from "../engine/internals.js";
import { isKnownKind } from "../engine/overrides.js";
import { fieldsOf, isVector } from "../engine/version.js";
import type { Sandbox } from "./sandbox.js";

/** Where links are being copied to. */
export interface LinkSite {
  world: World;
  /** Given if the game's code runs in a step. */
  sandbox?: Sandbox;
  host: ShadowHost<Body>;
}

/** Any will do, since they are overwritten. The game's bodies are not to be woken. */
const OPTIONS = { localPivotA: [0, 0], localPivotB: [0, 0], wakeUpBodies: false };

const classAt = <T extends object>(object: T, depth: number) =>
  ancestor(object, depth).constructor as Class<T>;

/**
 * Copies numbers and vectors field by field. Vectors are filled in place, since closures hold them.
 * Other objects that `to` has are the engine's, and stay. The rest are the game's.
 */
function copyFields(to: object, from: object, { sandbox, host }: LinkSite): void {
  const own = fieldsOf(to);
  sandbox?.copies.set(from, to);
  for (const key of Object.keys(from)) {
    const value = fieldsOf(from)[key];
    if (typeof value === "function") {
      if (Object.hasOwn(to, key) && String(own[key]) === String(value)) continue;
      // Only a function that stands in for one of the engine's is called in a step.
      if (key in to) host.doubt(cannotRun(`A joint or equation with its own ${key}`));
      own[key] = value;
    } else if (typeof value !== "object" || !value) own[key] = value;
    else if (isVector(value)) {
      if (own[key]?.constructor !== value.constructor) own[key] = value.slice();
      else for (let i = 0; i < value.length; i++) (own[key] as Pair)[i] = value[i];
    } else if (!own[key]) own[key] = sandbox ? sandbox.copyOf(value) : value;
  }
}

export function copySpring(spring: Link, [bodyA, bodyB]: Body[], site: LinkSite): Link {
  const copy = construct(classAt(spring, 0), [bodyA, bodyB], spring);
  copyFields(copy, spring, site);
  return copy;
}

/** An equation of the same class, for other bodies. */
function equationLike(equation: Equation, [bodyA, bodyB]: Body[], { world }: LinkSite): Equation {
  const friction = world.narrowphase.frictionEquationPool.create();
  if (Object.getPrototypeOf(equation) === Object.getPrototypeOf(friction))
    return Object.assign(friction, { bodyA, bodyB });
  return construct(classAt(equation, 0), [bodyA, bodyB], equation);
}

/** The engine's five kinds close over their bodies, so each has to come from its own constructor. */
function constraintLike(
  constraint: Constraint,
  [bodyA, bodyB]: Body[],
  site: LinkSite,
): Constraint {
  if (isKnownKind(constraint)) {
    const copy = new (classAt(constraint, 1))(bodyA, bodyB, { ...OPTIONS });
    return site.sandbox ? Object.setPrototypeOf(copy, Object.getPrototypeOf(constraint)) : copy;
  }
  const ends = constraint.bodyA ? [bodyA, bodyB] : [undefined, undefined];
  const copy = construct(
    classAt(constraint, 0),
    [...ends, constraint.type, { ...OPTIONS }],
    constraint,
  );
  if (constraint.vehicle) copy.vehicle = { chassisBody: bodyA, groundBody: bodyB };
  return copy;
}

/** The fields in which a constraint names some of its equations, whether or not they are in use. */
export const NAMED_EQUATIONS = [
  "motorEquation",
  "upperLimitEquation",
  "lowerLimitEquation",
  "forwardEquation",
  "sideEquation",
];

export function copyConstraint(constraint: Constraint, ends: Body[], site: LinkSite): Constraint {
  const copy = constraintLike(constraint, ends, site);
  const twins = new Map<Equation, Equation>();
  for (const key of NAMED_EQUATIONS) {
    const equation = fieldsOf(constraint)[key] as Equation | undefined;
    if (!equation) continue;
    fieldsOf(copy)[key] ??= equationLike(equation, ends, site);
    twins.set(equation, fieldsOf(copy)[key] as Equation);
  }
  const named = new Set(twins.values());
  const unnamed = copy.equations.filter((equation) => !named.has(equation));
  copy.equations = constraint.equations.map((equation) => {
    const alike =
      unnamed[0] && Object.getPrototypeOf(unnamed[0]) === Object.getPrototypeOf(equation);
    const twin =
      twins.get(equation) ??
      (alike ? unnamed.shift() : undefined) ??
      equationLike(equation, ends, site);
    // An equation of the game's may have its bodies the other way round.
    if (equation.bodyA === constraint.bodyB) [twin.bodyB, twin.bodyA] = ends;
    twins.set(equation, twin);
    return twin;
  });
  for (const [equation, twin] of twins) copyFields(twin, equation, site);
  copyFields(copy, constraint, site);
  return copy;
}
