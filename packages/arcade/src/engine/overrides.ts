// Tells whether a step runs any code of the game's: an override in a subclass, on one object, or patched into
// Phaser's prototypes. No probe can tell that, since an override may act on some bodies only, or only at times.
import { engineClass, oneForEach } from "truearc/adapter";
import type { Body, World } from "./internals.js";

type Methods = Record<string, unknown>;

// The methods that a step or a launch calls. Those that a class or a version lacks are passed over.
const WORLD_METHODS =
  `update step postUpdate updateTree updateMotion computeVelocity computeAngularVelocity
  collideObjects collideHandler canCollide collideSpriteVsSprite collideSpriteVsGroup collideGroupVsGroup
  collideGroupVsSelf collideSpriteVsTilemapLayer collideGroupVsTilemapLayer collideSpriteVsTilesHandler
  intersects circleBodyIntersects separate separateCircle`.split(/\s+/);
const BODY_METHODS =
  `preUpdate update postUpdate resetFlags updateFromGameObject updateBounds updateCenter
  checkWorldBounds processX processY deltaX deltaY deltaZ deltaAbsX deltaAbsY setVelocity`.split(
    /\s+/,
  );

/** Phaser's methods call no other function on `this`, as a wrapper does. */
const PASSES_ON = /\.(apply\(|(call|bind)\(this\b)/;

/** What stands before a method's parameters, whatever its name. */
const headOf = (prototype: Methods, name: string) =>
  String(prototype[name]).split("(", 1)[0].replace(name, "*").trim();

/**
 * A patch may be older than any predictor, and then there is no original to compare with. But Phaser's methods are
 * anonymous functions that take their names from an object literal, which an assigned one does not. If a bundler
 * has rewritten them, it has done the same to `destroy`.
 */
function isPhasers(prototype: Methods, name: string): boolean {
  const method = prototype[name] as () => void;
  if (method.name !== name || PASSES_ON.test(String(method))) return false;
  const head = headOf(prototype, name);
  return head === "function" || head === headOf(prototype, "destroy");
}

/** Phaser's prototype for a class of objects, and its methods in the order of their list. `marker` is one of them. */
const phasersOwn = oneForEach((_class: object, object: object, marker: string) => ({
  prototype: engineClass(object, marker).prototype as Methods,
  methods: [] as unknown[],
}));

/** The name of the first method that is not Phaser's. The first function that is found to be Phaser's stays the only one. */
function firstReplaced(
  { prototype, methods }: ReturnType<typeof phasersOwn>,
  names: string[],
  methodOf: (name: string) => unknown,
): string | undefined {
  return names.find((name, i) => {
    const method = methodOf(name);
    if (method === methods[i] || !prototype[name]) return false;
    if (method === prototype[name] && isPhasers(prototype, name)) methods[i] ??= method;
    return method !== methods[i];
  });
}

/** The name of a method of a body that the game has replaced, if there is one. */
export function replacedInBody(body: Body): string | undefined {
  const own = phasersOwn(Object.getPrototypeOf(body), body, "updateCenter");
  return firstReplaced(own, BODY_METHODS, (name) => body[name as keyof Body]);
}

/** Gives the same test for a world that has just been hooked. The hook's wrappers do not count, and the methods `beneath` them do. */
export function overrideTest(world: World, beneath: World): () => string | undefined {
  const own = phasersOwn(Object.getPrototypeOf(world), world, "computeVelocity");
  const hooked: Methods = { ...world };
  const methodOf = (name: string) => {
    const method = world[name as keyof World];
    return method === hooked[name] ? beneath[name as keyof World] : method;
  };
  return () => firstReplaced(own, WORLD_METHODS, methodOf);
}
