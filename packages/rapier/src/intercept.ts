/** A method of one of the engine's raw objects. */
export type Method = (...args: unknown[]) => unknown;

/**
 * Replaces some methods of one object, by slipping a prototype in under it. The returned function
 * takes that out again. `wrap` gets each method, bound to the object, and gives nothing to leave it.
 */
export function intercept(
  target: object,
  wrap: (name: string, original: Method) => Method | undefined,
): () => void {
  const base = Object.getPrototypeOf(target);
  const layer = Object.create(base);
  for (const [name, { value, set, get }] of Object.entries(
    Object.getOwnPropertyDescriptors(base),
  )) {
    const original = set ?? value;
    const wrapped = typeof original === "function" && wrap(name, original.bind(target));
    if (!wrapped) continue;
    Object.defineProperty(
      layer,
      name,
      set ? { get, set: wrapped } : { value: wrapped, writable: true },
    );
  }
  Object.setPrototypeOf(target, layer);
  return () => Object.setPrototypeOf(target, base);
}
