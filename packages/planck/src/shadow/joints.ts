import { cannotRun, clone, engineClass, oneForEach, type Reason } from "truearc/adapter";
import type { Body, Joint, TimeStep } from "../engine/internals.js";

type Fields = Record<string, unknown>;
type JointClass = (new (def: object) => Joint) & { TYPE?: string; prototype: Joint };

const ENGINE_TYPES =
  /^(distance|friction|gear|motor|mouse|prismatic|pulley|revolute|rope|weld|wheel)-joint$/;

const SOLVER_METHODS = [
  "initVelocityConstraints",
  "solveVelocityConstraints",
  "solvePositionConstraints",
] as const;

/** Fields that the solver does not read, or that `createJoint` fills in. */
export const BOOKKEEPING = new Set([
  ...["m_userData", "m_prev", "m_next", "m_edgeA", "m_edgeB", "m_islandFlag"],
  ...["m_joint1", "m_joint2", "style", "appData"],
]);

const classByPrototype = oneForEach((_prototype: object, joint: Joint) => {
  const top = engineClass(joint, "initVelocityConstraints") as unknown as JointClass;
  return ENGINE_TYPES.test(top.TYPE ?? "") ? top : undefined;
});

/** The engine's class that a joint is of or comes from. Undefined for a kind that the game has made up. */
export function engineClassOf(joint: Joint): JointClass | undefined {
  return classByPrototype(Object.getPrototypeOf(joint), joint);
}

/** Whether the engine's own code solves a joint. */
export function isPlainJoint(joint: Joint): boolean {
  const engine = engineClassOf(joint)?.prototype;
  return !!engine && SOLVER_METHODS.every((name) => joint[name] === engine[name]);
}

const isBody = (value: object): value is Body => "m_sweep" in value;

/** What copying a joint needs of the shadow that it goes into. */
export interface JointHome {
  bodyOf(body: Body): Body | undefined;
  doubt(reason: Reason): void;
}

/** A copy of a joint between the copies of its bodies. It runs none of the game's constructors. */
export function copyJoint(joint: Joint, home: JointHome): Joint {
  return isPlainJoint(joint) ? copyPlainJoint(joint, home) : copyGameJoint(joint, home);
}

/** The engine's constructor gives the copy the hidden class of live joints, which keeps the solver fast. */
function copyPlainJoint(joint: Joint, home: JointHome): Joint {
  const { m_bodyA: bodyA, m_bodyB: bodyB, m_joint1: joint1, m_joint2: joint2 } = joint;
  const EngineJoint = engineClassOf(joint) as JointClass;
  const copy = new EngineJoint({ bodyA, bodyB, joint1, joint2, lengthA: 0, lengthB: 0, ratio: 1 });
  const Vec2 = bodyA.m_force.constructor as new () => object;
  const copyFields = (to: Fields, from: Fields, isJoint: boolean) => {
    for (const key of Object.keys(from)) {
      if (isJoint && (!key.startsWith("m_") || BOOKKEEPING.has(key))) continue;
      const value = from[key];
      if (typeof value !== "object" || !value) to[key] = value;
      else if (isBody(value)) to[key] = home.bodyOf(value);
      else {
        // A constructor may take its vectors from elsewhere, but makes its own matrices.
        const own = "y" in value && !("z" in value) ? new Vec2() : (to[key] ?? clone(value));
        to[key] = copyFields(own as Fields, value as Fields, false);
      }
    }
    return to;
  };
  copyFields(copy as unknown as Fields, joint as unknown as Fields, true);
  return copy;
}

/**
 * The methods of a game's class run on a copy that shares no plain data with the live joint. One that
 * cannot, or that was put on the joint itself and may be bound to it, gives way to the engine's.
 */
function copyGameJoint(joint: Joint, home: JointHome): Joint {
  const copy = clone(joint);
  const seen = new Map<object, unknown>([[joint, copy]]);
  const isolate = (value: unknown): unknown => {
    if (typeof value !== "object" || !value) return value;
    if (seen.has(value)) return seen.get(value);
    if (isBody(value)) return home.bodyOf(value);
    const plain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    if (!plain && !isVectorOrMatrix(value)) return value;
    const own = (Array.isArray(value) ? [...value] : clone(value)) as Fields;
    seen.set(value, own);
    for (const key of Object.keys(own)) own[key] = isolate(own[key]);
    return own;
  };
  for (const [key, value] of Object.entries(joint))
    (copy as unknown as Fields)[key] = key.startsWith("m_edge") ? clone(value) : isolate(value);

  for (const name of SOLVER_METHODS) {
    const engine = engineClassOf(joint)?.prototype[name];
    let method = Object.hasOwn(joint, name) ? undefined : joint[name];
    const guarded = (step: TimeStep) => {
      try {
        if (method) return method.call(copy, step);
      } catch {
        // A private field, most likely: only the game's constructor could have given the copy one.
        method = undefined;
      }
      home.doubt(cannotRun(`The ${name} of a joint of the game's`));
      return engine?.call(copy, step) ?? true;
    };
    Object.assign(copy, { [name]: guarded });
  }
  return copy;
}

function isVectorOrMatrix(value: object): boolean {
  return Object.keys(value).every((key) => /^e?[xyz]$/.test(key));
}
