// Tells whether a step runs any code of the game's: an override in a subclass, on one object, or patched into
// Phaser's prototypes.
import { engineClass } from "truearc/adapter";
import type { Body, World } from "./internals.js";

type Methods = Record<string, unknown>;

/** The methods that a step or a launch calls. Those that a class or a version lacks are passed over. */
const WORLD_METHODS = [
  "update",
  "step",
  "postUpdate",
  "updateTree",
  "updateMotion",
  "computeVelocity",
  "computeAngularVelocity",
  "collideObjects",
  "collideHandler",
  "canCollide",
  "collideSpriteVsSprite",
  "collideSpriteVsGroup",
  "collideGroupVsGroup",
  "collideGroupVsSelf",
  "collideSpriteVsTilemapLayer",
  "collideGroupVsTilemapLayer",
  "collideSpriteVsTilesHandler",
  "intersects",
  "circleBodyIntersects",
  "separate",
  "separateCircle",
];
const BODY_METHODS = [
  "preUpdate",
  "update",
  "postUpdate",
  "resetFlags",
  "updateFromGameObject",
  "updateBounds",
  "updateCenter",
  "checkWorldBounds",
  "processX",
  "processY",
  "deltaX",
  "deltaY",
  "deltaZ",
  "deltaAbsX",
  "deltaAbsY",
  "setVelocity",
];

/** Phaser's methods call no other function on `this`, as a wrapper does. */
const PASSES_ON = /\.(apply\(|(call|bind)\(this\b)/;

/** What stands before a method's parameters, whatever its name. */
const headOf = (prototype: Methods, name: string) =>
  String(prototype[name]).split("(", 1)[0].replace(name, "*").trim();

/**
 * A patch may be older than any handle, and then there is no original to compare with. But Phaser's methods are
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

/** Phaser's own methods of one class. */
class Stock {
  private readonly own: unknown[] = [];

  constructor(
    private readonly prototype: Methods,
    private readonly names: readonly string[],
  ) {}

  /** The name of a method that is not Phaser's. Where `object` has one of `wrappers`, the one `beneath` counts. */
  replacedIn(object: object, wrappers?: object, beneath?: object): string | undefined {
    const { names, own } = this;
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      let method = (object as Methods)[name];
      if (method === own[i]) continue;
      if (wrappers && method === (wrappers as Methods)[name]) method = (beneath as Methods)[name];
      if (method !== own[i] && !this.adopts(i, method)) return name;
    }
    return undefined;
  }

  /** The first function that is found to be Phaser's stays the only one. */
  private adopts(i: number, method: unknown): boolean {
    const { prototype, names, own } = this;
    if (own[i] || method !== prototype[names[i]] || !isPhasers(prototype, names[i])) return false;
    own[i] = method;
    return true;
  }
}

const stocks = new WeakMap<object, Stock>();

/** `method` is one that only Phaser's class and its subclasses have. */
function stockOf(object: object, method: string, names: readonly string[]): Stock {
  const key = Object.getPrototypeOf(object);
  let stock = stocks.get(key);
  if (!stock) {
    stock = new Stock(engineClass(object, method).prototype, names);
    stocks.set(key, stock);
  }
  return stock;
}

/** The name of a method of a body that the game has replaced, if there is one. */
export const replacedInBody = (body: Body): string | undefined =>
  stockOf(body, "updateCenter", BODY_METHODS).replacedIn(body);

/** The same for a world. A handle's own `wrappers` do not count, and the methods `beneath` them do. */
export const replacedInWorld = (
  world: World,
  wrappers: object,
  beneath: World,
): string | undefined =>
  stockOf(world, "computeVelocity", WORLD_METHODS).replacedIn(world, wrappers, beneath);
