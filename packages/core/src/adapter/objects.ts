/** A shallow copy of a class instance, made without running its constructor. */
export function clone<T extends object>(source: T): T {
  return Object.assign(Object.create(Object.getPrototypeOf(source)), source);
}

/** A copy of a small tree of plain data, class instances and typed arrays. Other values pass through. */
export function deepClone<T>(source: T): T {
  if (typeof source !== "object" || !source) return source;
  if (Array.isArray(source)) return source.map(deepClone) as T;
  if (ArrayBuffer.isView(source)) return (source as unknown as Float64Array).slice() as T;
  const copy = clone(source);
  for (const key of Object.keys(copy) as (keyof T)[]) copy[key] = deepClone(copy[key]);
  return copy;
}

/**
 * The engine's own class of an object: the one furthest up its chain that has `method`. A game's
 * subclass is passed over, since its constructor could do anything.
 */
export function engineClass<T extends object>(
  object: T,
  method: string,
): new (
  ...args: unknown[]
) => T {
  let owner = Object.getPrototypeOf(object);
  while (method in (Object.getPrototypeOf(owner) ?? {})) owner = Object.getPrototypeOf(owner);
  return owner.constructor;
}
