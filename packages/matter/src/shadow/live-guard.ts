// Keeps the live bodies as they are while a plugin, an override or an attractor runs in a shadow.
import type { Vec } from "truearc";
import { guardLive, lendStates, type ShadowHost, setVec } from "truearc/adapter";
import { copyPart } from "../engine/copy-body.js";
import type { Body } from "../engine/internals.js";
import type { CopyMap } from "./copy.js";

type Fields = Record<string, unknown>;
type Attractor = (source: Body, other: Body) => unknown;

const same = (a: Vec, b: Vec) => Object.is(a.x, b.x) && Object.is(a.y, b.y);

const isSame = (body: Body, was: Body) =>
  same(body.force, was.force) &&
  same(body.position, was.position) &&
  same(body.positionPrev, was.positionPrev) &&
  Object.is(body.torque, was.torque) &&
  Object.is(body.anglePrev, was.anglePrev);

function vectorsOf({ position, positionPrev, velocity, force, bounds, vertices, axes }: Body) {
  return [position, positionPrev, velocity, force, bounds.min, bounds.max, ...vertices, ...axes];
}

function restore(part: Body, was: Body): void {
  const { angle, anglePrev, torque, speed, angularVelocity, angularSpeed } = was;
  Object.assign(part, { angle, anglePrev, torque, speed, angularVelocity, angularSpeed });
  const saved = vectorsOf(was);
  for (const [i, each] of vectorsOf(part).entries()) setVec(each, saved[i] ?? each);
}

/** These keep naming live objects while a body is on loan. */
const KEPT = new Set(["parent", "parts", "attractors"]);

/** Gives a body another's fields themselves, so that the two share their vectors. */
function transfer(target: Body, source: Body): void {
  const [from, to] = [source, target] as unknown as Fields[];
  for (const key in to) if (!(key in from)) delete to[key];
  for (const key in from) if (from[key] !== to[key] && !KEPT.has(key)) to[key] = from[key];
}

/** The copies' lists of attractors have to be their own. */
export function guardBodies(map: CopyMap, host: ShadowHost<Body>) {
  let giveBack: (() => void) | undefined;

  /**
   * An attractor often compares its arguments with bodies that it closes over, or reads and pushes those. So it
   * is called with the live bodies, which show their copies' state until the loan ends.
   */
  function lending(attractor: Attractor): Attractor {
    return (source, other) => {
      giveBack ??= lendStates<Body, Body>(
        { save: (body) => ({ ...body }), load: transfer },
        map.copies,
      );
      const force = attractor(map.original(source), map.original(other));
      transfer(source, map.original(source));
      transfer(other, map.original(other));
      return force;
    };
  }

  function endLoan(): void {
    giveBack?.();
    giveBack = undefined;
  }

  // Bodies may share one list.
  const lists = [...map.copies.values()].flatMap((copy) => [
    copy.attractors,
    copy.plugin?.attractors,
  ]);
  for (const list of new Set(lists)) {
    for (const [i, each] of Array.isArray(list) ? list.entries() : [])
      if (typeof each === "function") (list as unknown[])[i] = lending(each);
  }

  return {
    /** To be called once the attractors have had their turn, since the user's callbacks are next. */
    endLoan,

    /** The game may step between two steps of a shadow, so the live bodies are saved for each. */
    around(update: () => void): void {
      const undo = guardLive({ save: copyPart, load: restore, isSame }, map.copies.keys(), host);
      try {
        update();
      } finally {
        endLoan();
        undo();
      }
    },
  };
}
