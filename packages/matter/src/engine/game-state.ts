type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

const isPlain = (value: object) =>
  [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(value));

/**
 * Copies what the game and its plugins keep on engine objects, so that code which runs in a shadow changes
 * no live state. No constructor is run. Data is copied; an object that is more than data, as a sprite is, is shared.
 */
export class GameState {
  /** `copies` starts with the engine's objects, so that a field which names one of them names its copy. */
  constructor(private readonly copies: Map<object, object>) {}

  /** Gives `copy` its own value for each field of `original` that it lacks or still shares. */
  separate(original: object, copy: object): void {
    const [from, to] = [original as Fields, copy as Fields];
    for (const key of Object.keys(from)) {
      if (key === "events") continue;
      const value = from[key];
      if (!(key in to) || (isObject(value) && to[key] === value)) to[key] = this.copyOf(value);
    }
  }

  private copyOf(value: unknown): unknown {
    if (!isObject(value)) return value;
    const known = this.copies.get(value);
    if (known) return known;
    if (ArrayBuffer.isView(value)) return "slice" in value ? (value as Uint8Array).slice() : value;
    if (value instanceof Map) {
      const map = this.remember(value, new Map());
      for (const [key, each] of value) map.set(this.copyOf(key), this.copyOf(each));
      return map;
    }
    if (value instanceof Set) {
      const set = this.remember(value, new Set());
      for (const each of value) set.add(this.copyOf(each));
      return set;
    }
    if (!isPlain(value) && !this.isRecord(value)) return value;
    const blank = Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
    const copy: Fields = this.remember(value, blank);
    for (const [key, each] of Object.entries(value)) copy[key] = this.copyOf(each);
    return copy;
  }

  /** An instance of a class that holds nothing but data in public fields. */
  private isRecord(value: object): boolean {
    const fields = Object.values(value);
    const isData = (each: unknown) => !isObject(each) || isPlain(each) || this.copies.has(each);
    return fields.length > 0 && fields.every(isData) && !/\.#\w/.test(String(value.constructor));
  }

  private remember<T extends object>(original: object, copy: T): T {
    this.copies.set(original, copy);
    return copy;
  }
}
