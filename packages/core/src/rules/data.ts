import type { RuleData } from "./rule.js";

/** Each body's `data`. */
export class DataStore<B> {
  private readonly records = new WeakMap<object, RuleData>();

  /** `initial` gives what a body starts with. */
  constructor(private readonly initial: (body: B) => RuleData = () => ({})) {}

  get(body: B): RuleData {
    let record = this.records.get(body as object);
    if (!record) {
      record = this.initial(body);
      this.records.set(body as object, record);
    }
    return record;
  }

  /** A store for a prediction, which copies each body's data as it is first used. */
  fork(isBody: (value: unknown) => boolean): DataStore<B> {
    const copies = new Map<object, unknown>();
    return new DataStore((body) => {
      const record = this.records.get(body as object);
      return record ? (copyOf(record, copies, isBody) as RuleData) : {};
    });
  }
}

/**
 * A deep copy of plain data. Bodies and instances of the game's classes stay themselves, which
 * `structuredClone` would not allow.
 */
function copyOf(
  value: unknown,
  copies: Map<object, unknown>,
  isBody: (value: unknown) => boolean,
): unknown {
  if (typeof value !== "object" || !value) return value;
  if (copies.has(value)) return copies.get(value);
  const inner = (each: unknown) => copyOf(each, copies, isBody);
  const remember = <T>(copy: T) => {
    copies.set(value, copy);
    return copy;
  };
  if (ArrayBuffer.isView(value) || value instanceof Date) return remember(structuredClone(value));
  if (value instanceof Set) {
    const copy = remember(new Set());
    for (const each of value) copy.add(inner(each));
    return copy;
  }
  if (value instanceof Map) {
    const copy = remember(new Map());
    for (const [key, each] of value) copy.set(inner(key), inner(each));
    return copy;
  }
  const prototype = Object.getPrototypeOf(value);
  const plain = prototype === Object.prototype || prototype === null;
  if (!Array.isArray(value) && (!plain || isBody(value))) return value;
  const copy = remember(Array.isArray(value) ? [] : Object.create(prototype));
  for (const [key, each] of Object.entries(value)) copy[key] = inner(each);
  return copy;
}

declare function structuredClone<T>(value: T): T;
