// A wrapper or a plugin may act only now and then, so that no probe flight shows it. This tells those from Matter's own functions.
import { engineCheck, oneForEach } from "truearc/adapter";

/** The functions that a step runs, each with its signatures in the supported versions. */
export const STEP_FUNCTIONS: Record<string, Record<string, string>> = {
  Engine: {
    update: "t102 js58 tp17",
    _bodiesApplyGravity: "5snz 8r4c 6p32",
    _bodiesUpdate: "u0dn",
    _bodiesUpdateVelocities: "s1w4 8tvj",
    _bodiesClearForces: "uy4g",
    wrap: "m8hq",
    attractors: "he38",
  },
  Body: { update: "dnfa ofwa", updateVelocities: "od7g", getVelocity: "9srg" },
  Sleeping: { update: "l9hl", afterCollisions: "17z4", set: "8kel" },
  Constraint: { preSolveAll: "q5o", solveAll: "mkay", solve: "ue7w", postSolveAll: "ygwe" },
  Detector: { collisions: "yrp6 d0e2", canCollide: "vntp", _compareBoundsX: "h8v4" },
  Collision: { collides: "5cxp 3523", _overlapAxes: "7ekt" },
  Pairs: { update: "lrzz 4wb0" },
  Pair: { create: "ndp7 l12e", update: "pzzi uqds" },
  Resolver: {
    preSolvePosition: "d7d1 rroi",
    solvePosition: "56ug arph",
    postSolvePosition: "6cj7",
    preSolveVelocity: "v0ft shes",
    solveVelocity: "l2sh lw8m",
  },
  Bounds: { update: "wfae" },
  Vertices: { translate: "e5qd", rotate: "xvvj" },
};

/** The largest prime with four digits in base 36. */
const MODULUS = 1_679_609;

/**
 * A hash of the property names that a function uses. Bundlers and minifiers keep those, and a wrapper or a
 * rewrite does not. If it misjudges one of Matter's own functions, that costs speed and nothing else.
 */
const signatureOf = oneForEach((fn: object): string => {
  const source = String(fn).replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
  const names = [...new Set(source.match(/\.[a-z_]\w*/gi))].sort().join("");
  let hash = 0;
  for (let i = 0; i < names.length; i++) hash = (31 * hash + names.charCodeAt(i)) % MODULUS;
  return hash.toString(36);
});

/** Whether a function is Matter's own of that name, as `isOwn("Engine", "update", update)` asks. */
export const isOwn = (module: string, name: string, fn: object): boolean =>
  STEP_FUNCTIONS[module][name].split(" ").includes(signatureOf(fn));

/** Gives a test of whether the functions of a step are all Matter's own, in the modules at hand. */
export const intactTest = oneForEach((matter: object): (() => boolean) => {
  const modules = matter as Record<string, Record<string, object>>;
  const slots = Object.entries(STEP_FUNCTIONS).flatMap(([moduleName, functions]) =>
    Object.keys(functions)
      .filter((name) => modules[moduleName]?.[name])
      .map((name) => ({ module: modules[moduleName], moduleName, name })),
  );
  // An edited copy may use the same names, so the first function that is found to be Matter's stays the only one.
  const own: object[] = [];
  return engineCheck(
    () => slots.map(({ module, name }) => module[name]),
    () => {
      for (const [i, { module, moduleName, name }] of slots.entries())
        if (isOwn(moduleName, name, module[name])) own[i] ??= module[name];
      return slots.every(({ module, name }, i) => module[name] === own[i]);
    },
  );
});
