import { fail } from "../input/error.js";

/** An instance of a class that leads to more objects than this is part of the game, such as a scene, and not data. */
const MOST_OBJECTS = 200;

/** The source of an arrow function. */
const ARROW = /^(async\s*)?(\(|[\w$]+\s*=>)/;

/** The source of a class whose instances hold what no other code can read. Compilers turn `#name` into the second. */
const HIDDEN_STATE = /this\.#|private(Field)?Get|\[native code\]/i;

const hidesState = new WeakMap<object, boolean>();

function refuse(key: string, what: string, advice: string): never {
  fail("bad-input", `data.${key} ${what}, which a prediction cannot copy. ${advice}`);
}

/** Whether a function works on the copy that it is called on. Any other reaches what it closes over, which is live. */
function isMethod(value: unknown): boolean {
  const source = String(value);
  return /^class\b/.test(source) || (/\bthis\b/.test(source) && !ARROW.test(source));
}

/** Whether the objects with this prototype are more than their properties. */
function isOpaque(prototype: object | null): boolean {
  const parent = prototype && Object.getPrototypeOf(prototype);
  if (!parent || [Array.prototype, Map.prototype, Set.prototype].some((each) => each === prototype))
    return false;
  if (!hidesState.has(prototype)) {
    const own = Object.hasOwn(prototype, "constructor") ? String(prototype.constructor) : "";
    hidesState.set(prototype, HIDDEN_STATE.test(own) || isOpaque(parent));
  }
  return !!hidesState.get(prototype);
}

/** Whether an object is frozen and flat, as a game's table of materials is. It can stay itself, and so be compared. */
function isConstant(value: object): boolean {
  return (
    Object.isFrozen(value) &&
    Object.getPrototypeOf(value) === Object.prototype &&
    Reflect.ownKeys(value).every((name) => {
      const property = Object.getOwnPropertyDescriptor(value, name) as PropertyDescriptor;
      return "value" in property && Object(property.value) !== property.value;
    })
  );
}

/**
 * Copies rules' data. Unlike in `structuredClone`, bodies stay themselves, and classes, accessors and symbol
 * keys are kept. What it cannot copy faithfully it refuses.
 */
export class DeepCopy {
  /** How many values it has been given, as a measure of its work. */
  values = 0;
  /** Objects met inside the outermost instance that is being copied. */
  private insideInstance?: number;

  constructor(
    /** The copies so far, so that what is shared stays shared. */
    private readonly copies: Map<object, unknown>,
    private readonly isBody: (value: unknown) => boolean,
    private readonly onObject?: (object: object) => void,
  ) {}

  /** `key` is the field of `data` that leads to the value. */
  of(value: unknown, key = ""): unknown {
    this.values++;
    if (typeof value === "function" && !isMethod(value)) this.refuseFunction(key);
    if (typeof value !== "object" || !value || this.isBody(value)) return value;
    this.onObject?.(value);
    if (this.copies.has(value)) return this.copies.get(value);
    if (this.insideInstance !== undefined && ++this.insideInstance > MOST_OBJECTS)
      refuse(key, "is a large object of the game's", "Keep a body or an id there instead.");
    if (ArrayBuffer.isView(value)) {
      const { buffer, byteOffset, byteLength, length = byteLength } = value as Uint8Array;
      const View = value.constructor as Uint8ArrayConstructor;
      return this.keep(value, new View(this.of(buffer, key) as ArrayBuffer, byteOffset, length));
    }
    if (value instanceof ArrayBuffer) return this.keep(value, value.slice(0));
    if (value instanceof Date) return this.keep(value, new Date(+value));
    return isConstant(value) ? value : this.ofObject(value, key);
  }

  private ofObject(value: object, key: string): object {
    const prototype = Object.getPrototypeOf(value);
    if (!Array.isArray(value) && isOpaque(prototype))
      refuse(key, `holds a ${value.constructor.name} with private state`, "Use public fields.");
    let copy: object = Array.isArray(value) ? new Array(value.length) : {};
    if (value instanceof Map) copy = new Map();
    if (value instanceof Set) copy = new Set();
    const outermost =
      prototype !== Object.getPrototypeOf(copy) && this.insideInstance === undefined;
    this.keep(value, copy);
    if (outermost && prototype) this.insideInstance = 0;
    if (copy instanceof Set) for (const each of value as Set<unknown>) copy.add(this.of(each, key));
    if (copy instanceof Map) {
      for (const [name, each] of value as Map<unknown, unknown>)
        copy.set(this.of(name, key), this.of(each, key));
    }
    for (const name of Reflect.ownKeys(value))
      Object.defineProperty(copy, name, this.ofProperty(value, name, key || String(name)));
    if (outermost) this.insideInstance = undefined;
    Object.setPrototypeOf(copy, prototype);
    return Object.isExtensible(value) ? copy : Object.preventExtensions(copy);
  }

  private ofProperty(owner: object, name: PropertyKey, key: string): PropertyDescriptor {
    const property = Object.getOwnPropertyDescriptor(owner, name) as PropertyDescriptor;
    const { value, get, set } = property;
    if ([value, get, set].some((each) => typeof each === "function" && !isMethod(each))) {
      // It is refused only when it is used, since a rule may keep it for the live world.
      const use = () => this.refuseFunction(key);
      return { get: use, set: use, enumerable: property.enumerable, configurable: true };
    }
    if ("value" in property) property.value = this.of(value, key);
    return property;
  }

  private refuseFunction(key: string): never {
    refuse(
      key,
      "holds a function that closes over the live game",
      "Make it a method that uses this, keep it outside data, or use it only under if (world.live).",
    );
  }

  private keep<T>(value: object, copy: T): T {
    this.copies.set(value, copy);
    return copy;
  }
}
