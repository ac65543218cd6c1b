// Tells whether a step runs any code of the game's: an override in a subclass, on one object, or patched into
// Phaser's prototypes. No probe can tell that, since an override may act on some bodies only, or only at times.
import { engineClass, oneForEach } from "truearc/adapter";
import type { Body, World } from "./internals.js";

type Methods = Record<string, unknown>;

// The methods that a step or a launch calls. They are spelt out, since every prediction reads them and a loop
// over names costs half as much as a flight. Those that a class or a version lacks are passed over.
const worldMethods = (world: Methods) => [
  world.update,
  world.step,
  world.postUpdate,
  world.updateTree,
  world.updateMotion,
  world.computeVelocity,
  world.computeAngularVelocity,
  world.collideObjects,
  world.collideHandler,
  world.canCollide,
  world.collideSpriteVsSprite,
  world.collideSpriteVsGroup,
  world.collideGroupVsGroup,
  world.collideGroupVsSelf,
  world.collideSpriteVsTilemapLayer,
  world.collideGroupVsTilemapLayer,
  world.collideSpriteVsTilesHandler,
  world.intersects,
  world.circleBodyIntersects,
  world.separate,
  world.separateCircle,
];
const bodyMethods = (body: Methods) => [
  body.preUpdate,
  body.update,
  body.postUpdate,
  body.resetFlags,
  body.updateFromGameObject,
  body.updateBounds,
  body.updateCenter,
  body.checkWorldBounds,
  body.processX,
  body.processY,
  body.deltaX,
  body.deltaY,
  body.deltaZ,
  body.deltaAbsX,
  body.deltaAbsY,
  body.setVelocity,
];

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
export function isPhasers(prototype: Methods, name: string): boolean {
  const method = prototype[name] as () => void;
  if (method.name !== name || PASSES_ON.test(String(method))) return false;
  const head = headOf(prototype, name);
  return head === "function" || head === headOf(prototype, "destroy");
}

const nameOf = (prototype: Methods, method: unknown) =>
  Object.getOwnPropertyNames(prototype).find(
    (name) => Object.getOwnPropertyDescriptor(prototype, name)?.value === method,
  ) as string;

/**
 * For a class of objects, gives the test that names the first of an object's listed methods that is not Phaser's.
 * The first function that is found to be Phaser's stays the only one. `marker` is a method that no base class has.
 */
const testFor = oneForEach(
  (_class: object, object: object, marker: string, list: typeof bodyMethods) => {
    const prototype: Methods = engineClass(object, marker).prototype;
    const phasers: unknown[] = [];
    return (methods: unknown[]): string | undefined => {
      for (let i = 0; i < methods.length; i++) {
        if (methods[i] === phasers[i]) continue;
        const inherited = list(prototype)[i];
        if (!inherited) continue;
        const name = nameOf(prototype, inherited);
        if (phasers[i] || methods[i] !== inherited || !isPhasers(prototype, name)) return name;
        phasers[i] = inherited;
      }
      return undefined;
    };
  },
);

/** The name of a method of a body that the game has replaced, if there is one. */
export const replacedInBody = (body: Body): string | undefined =>
  testFor(
    Object.getPrototypeOf(body),
    body,
    "updateCenter",
    bodyMethods,
  )(bodyMethods(body as never));

/** Gives the same test for a world that has just been hooked. The hook's wrappers do not count, and the methods `beneath` them do. */
export function overrideTest(world: World, beneath: World): () => string | undefined {
  const test = testFor(Object.getPrototypeOf(world), world, "computeVelocity", worldMethods);
  const wrappers = worldMethods({ ...world });
  return () => {
    const inner = worldMethods(beneath as never);
    const outer = worldMethods(world as never);
    return test(outer.map((method, i) => (method === wrappers[i] ? inner[i] : method)));
  };
}
