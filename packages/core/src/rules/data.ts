import { fail } from "../input/error.js";
import type { RuleData } from "./rule.js";

/** An instance of a class that leads to more objects than this is part of the game, such as a sprite, and not data. */
const MOST_OBJECTS = 200;

const NOBODY: ReadonlySet<never> = new Set();

/** Each body's `data`. */
export class DataStore<B> {
  private readonly records = new WeakMap<object, RuleData>();

  constructor(
    /** Gives what a body starts with. */
    private readonly initial: (body: B) => RuleData = () => ({}),
    private readonly sharing = new Sharing<B>(),
  ) {}

  get(body: B): RuleData {
    let record = this.records.get(body as object);
    if (!record) {
      record = this.initial(body);
      this.records.set(body as object, record);
    }
    return record;
  }

  /** The other bodies whose data has been found to hold an object of this one's. Ask after `get`. */
  sharersOf(body: B): ReadonlySet<B> {
    return this.sharing.sharers.get(body as object) ?? NOBODY;
  }

  /** A store for a prediction, which copies each body's data as it is first used. */
  fork(isBody: (value: unknown) => boolean): DataStore<B> {
    const { sharing } = this;
    const copies = new Map<object, unknown>();
    return new DataStore((body) => {
      const record = this.records.get(body as object);
      if (!record) return {};
      const copy = new DeepCopy(copies, isBody, (object) => sharing.note(object, body));
      return copy.of(record) as RuleData;
    }, sharing);
  }
}

/** Which bodies' live data hold the same objects, so that a rule on one can change what the other reads. */
class Sharing<B> {
  readonly sharers = new WeakMap<object, Set<B>>();
  private readonly owners = new WeakMap<object, B>();

  note(object: object, body: B): void {
    const owner = this.owners.get(object);
    if (!owner) this.owners.set(object, body);
    if (!owner || owner === body) return;
    for (const [a, b] of [
      [owner, body],
      [body, owner],
    ]) {
      this.sharers.set(a as object, (this.sharers.get(a as object) ?? new Set<B>()).add(b));
    }
  }
}

/** A deep copy in which bodies stay themselves and instances keep their class, which `structuredClone` does not allow. */
class DeepCopy {
  /** Objects met inside the outermost instance that is being copied. */
  private insideInstance?: number;

  constructor(
    private readonly copies: Map<object, unknown>,
    private readonly isBody: (value: unknown) => boolean,
    private readonly onObject: (object: object) => void,
  ) {}

  of(value: unknown, key = ""): unknown {
    if (typeof value !== "object" || !value || this.isBody(value)) return value;
    this.onObject(value);
    if (this.copies.has(value)) return this.copies.get(value);
    if (this.insideInstance !== undefined && ++this.insideInstance > MOST_OBJECTS) {
      fail(
        "bad-input",
        `data.${key} is a large object of the game's, which a prediction cannot copy. Keep a body or an id there instead.`,
      );
    }
    if (ArrayBuffer.isView(value) || value instanceof Date)
      return this.keep(value, structuredClone(value));
    if (value instanceof Set) {
      const copy = this.keep(value, new Set());
      for (const each of value) copy.add(this.of(each, key));
      return copy;
    }
    if (value instanceof Map) {
      const copy = this.keep(value, new Map());
      for (const [name, each] of value) copy.set(this.of(name, key), this.of(each, key));
      return copy;
    }
    const prototype = Object.getPrototypeOf(value);
    const plain = !prototype || prototype === Object.prototype || Array.isArray(value);
    const outermost = !plain && this.insideInstance === undefined;
    const copy = this.keep(value, Array.isArray(value) ? [] : Object.create(prototype));
    if (outermost) this.insideInstance = 0;
    for (const [name, each] of Object.entries(value)) copy[name] = this.of(each, key || name);
    if (outermost) this.insideInstance = undefined;
    return copy;
  }

  private keep<T>(value: object, copy: T): T {
    this.copies.set(value, copy);
    return copy;
  }
}

declare function structuredClone<T>(value: T): T;
