type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

const isPlain = (value: object) =>
  [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(value));

/**
 * Copies what the game and its plugins keep on engine objects, so that code which runs in a shadow changes
 * no live state. No constructor is run. Data is copied; an object that is more than data, as a sprite is, is shared.
 * `copies` starts with the engine's objects, so that a field which names one of them names its copy.
 */
export function stateCopier(copies: Map<unknown, unknown>) {
  /** An instance of a class that holds nothing but data in public fields. */
  function isRecord(value: object): boolean {
    const fields = Object.values(value);
    const isData = (each: unknown) => !isObject(each) || isPlain(each) || copies.has(each);
    return fields.length > 0 && fields.every(isData) && !/\.#\w/.test(String(value.constructor));
  }

  function blankLike(value: object): object | undefined {
    if (value instanceof Map) return new Map();
    if (value instanceof Set) return new Set();
    // Matter would step the bodies of a composite that stayed live, whatever its class.
    const isComposite = (value as Fields).type === "composite";
    if (!isComposite && !isPlain(value) && !isRecord(value)) return undefined;
    return Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
  }

  function copyOf<T>(value: T): T {
    if (!isObject(value)) return value;
    if (copies.has(value)) return copies.get(value) as T;
    if (ArrayBuffer.isView(value)) return (value as { slice?(): T }).slice?.() ?? value;
    const copy = blankLike(value);
    if (!copy) return value;
    copies.set(value, copy);
    if (value instanceof Map)
      for (const [key, each] of value) (copy as typeof value).set(copyOf(key), copyOf(each));
    if (value instanceof Set) for (const each of value) (copy as typeof value).add(copyOf(each));
    separate(value, copy, (value as Fields).type === "composite");
    return copy as T;
  }

  /** Gives `copy` its own value for each field of `original` that it lacks or still shares. An engine's object loses its listeners. */
  function separate(original: object, copy: object, isEngines = true): void {
    const to = copy as Fields;
    for (const [key, value] of Object.entries(original)) {
      if (isEngines && key === "events") continue;
      if (!Object.hasOwn(to, key) || (isObject(value) && to[key] === value))
        to[key] = copyOf(value);
    }
  }

  return { copyOf, separate };
}
