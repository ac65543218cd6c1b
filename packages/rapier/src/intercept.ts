/** A method of one of the engine's raw objects. */
export type Method = (...args: unknown[]) => unknown;

/** A prototype whose methods pass calls on to each object's own wrappers. */
interface Layer {
  readonly prototype: object;
  readonly wrappers: WeakMap<object, Map<string, Method>>;
}

/**
 * One for each class. With one for each object, no two worlds would look alike to the JIT, and the engine's own
 * code would get slower with every level that a game loads.
 */
const layers = new WeakMap<object, Layer>();

function layerOver(base: object): Layer {
  const layer = layers.get(base) ?? { prototype: Object.create(base), wrappers: new WeakMap() };
  layers.set(base, layer);
  return layer;
}

/** Gives a layer the method or the setter of this name. */
function forward({ prototype, wrappers }: Layer, name: string, own: PropertyDescriptor): void {
  const { value, set, get } = own;
  function method(this: object, ...args: unknown[]): unknown {
    return (wrappers.get(this)?.get(name) ?? set ?? value).apply(this, args);
  }
  Object.defineProperty(
    prototype,
    name,
    set ? { get, set: method } : { value: method, writable: true },
  );
}

/**
 * Replaces some methods of one object, by slipping a prototype in under it. The returned function
 * takes that out again. `wrap` gets each method, bound to the object, and gives nothing to leave it.
 */
export function intercept(
  target: object,
  wrap: (name: string, original: Method) => Method | undefined,
): () => void {
  const base = Object.getPrototypeOf(target);
  const layer = layerOver(base);
  const wrappers = new Map<string, Method>();
  for (const [name, own] of Object.entries(Object.getOwnPropertyDescriptors(base))) {
    const original = own.set ?? own.value;
    const wrapped = typeof original === "function" && wrap(name, original.bind(target));
    if (!wrapped) continue;
    wrappers.set(name, wrapped);
    if (!Object.hasOwn(layer.prototype, name)) forward(layer, name, own);
  }
  layer.wrappers.set(target, wrappers);
  Object.setPrototypeOf(target, layer.prototype);
  return () => {
    layer.wrappers.delete(target);
    Object.setPrototypeOf(target, base);
  };
}
