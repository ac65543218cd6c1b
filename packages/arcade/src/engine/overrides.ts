// Tells whether a step runs any code of the game's: an override in a subclass, on one object, or patched into
// Phaser's prototypes. No probe can tell that, since an override may act on some bodies only, or only at times.
import { engineClass, oneForEach } from "truearc/adapter";
import type { Body, World } from "./internals.js";

type Methods = Record<string, unknown>;

// The methods that a step or a launch calls. They are spelt out, since every prediction reads them and a loop
// over names costs as much as a flight. Those that a class or a version lacks are passed over.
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
export function isPhasers(prototype: object, name: string): boolean {
  const methods = prototype as Methods;
  const method = methods[name] as (() => void) | undefined;
  if (method?.name !== name || PASSES_ON.test(String(method))) return false;
  const head = headOf(methods, name);
  return head === "function" || head === headOf(methods, "destroy");
}

type List = (object: Methods) => unknown[];

/** Phaser's own methods of one class. */
class OwnMethods {
  /** In the order of the list. The first function that is found to be Phaser's stays the only one. */
  private readonly own: unknown[] = [];

  constructor(
    private readonly prototype: Methods,
    private readonly list: List,
  ) {}

  /** The name of the first of an object's listed methods that is not Phaser's. */
  replaced(methods: unknown[]): string | undefined {
    const { own, prototype } = this;
    for (let i = 0; i < methods.length; i++) {
      if (methods[i] === own[i]) continue;
      const inherited = this.list(prototype)[i];
      const name = inherited ? this.nameOf(inherited) : undefined;
      if (!name) continue;
      if (own[i] || methods[i] !== inherited || !isPhasers(prototype, name)) return name;
      own[i] = inherited;
    }
    return undefined;
  }

  private nameOf(method: unknown): string | undefined {
    const { prototype } = this;
    return Object.getOwnPropertyNames(prototype).find(
      (name) => Object.getOwnPropertyDescriptor(prototype, name)?.value === method,
    );
  }
}

/** `method` is one that only Phaser's class and its subclasses have. */
const ownMethodsOf = oneForEach(
  (_prototype: object, object: object, method: string, list: List) =>
    new OwnMethods(engineClass(object, method).prototype, list),
);

const methodsOf = (object: object) => object as Methods;

/** The name of a method of a body that the game has replaced, if there is one. */
export function replacedInBody(body: Body): string | undefined {
  const own = ownMethodsOf(Object.getPrototypeOf(body), body, "updateCenter", bodyMethods);
  return own.replaced(bodyMethods(methodsOf(body)));
}

/** Gives the same test for a world that has just been hooked. The hook's wrappers do not count, and the methods `beneath` them do. */
export function overrideTest(world: World, beneath: World): () => string | undefined {
  const own = ownMethodsOf(Object.getPrototypeOf(world), world, "computeVelocity", worldMethods);
  const hooked = worldMethods(methodsOf(world));
  const wrapped = worldMethods(methodsOf(beneath)).map((method, i) => method !== hooked[i]);
  return () => {
    const methods = worldMethods(methodsOf(world));
    const inner = worldMethods(methodsOf(beneath));
    for (let i = 0; i < methods.length; i++)
      if (wrapped[i] && methods[i] === hooked[i]) methods[i] = inner[i];
    return own.replaced(methods);
  };
}
