import type { Vec } from "../math/vector.js";
import { fail, reject } from "./error.js";

export function readNumber(name: string, value: unknown, low = -Infinity, high = Infinity): number {
  if (!Number.isFinite(value)) reject(name, "a finite number", value);
  const number = value as number;
  if (number < low || number > high) {
    reject(name, high < Infinity ? `from ${low} to ${high}` : `at least ${low}`, value);
  }
  return number;
}

export function readPositive(name: string, value: unknown): number {
  return readNumber(name, value) > 0 ? (value as number) : reject(name, "above 0", value);
}

/** An upper limit. Leaving it out is the same as Infinity. */
export function readLimit(name: string, value: unknown = Infinity): number {
  return value === Infinity ? value : readPositive(name, value);
}

export function readCount(name: string, value: unknown, low: number, high: number): number {
  if (!Number.isInteger(value)) reject(name, "a whole number", value);
  if ((value as number) > high) reject(name, `at most ${high}`, value, "over-limit");
  return readNumber(name, value, low);
}

export function readFlag(name: string, value: unknown): boolean {
  return typeof value === "boolean" ? value : reject(name, "true or false", value);
}

export function readFunction<F>(name: string, value: F): F {
  return typeof value === "function" ? value : reject(name, "a function", value);
}

export function readChoice<T>(name: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  return reject(name, choices.map((choice) => JSON.stringify(choice)).join(" or "), value);
}

/** `index` is its place, if `name` is a list. */
export function readVec(name: string, value: unknown, index?: number): Vec {
  const v = (value ?? {}) as Vec & ArrayLike<number>;
  const listed = v.x === undefined && v.length === 2;
  const x = listed ? v[0] : v.x;
  const y = listed ? v[1] : v.y;
  if (Number.isFinite(x) && Number.isFinite(y)) return { x, y };
  return reject(
    index === undefined ? name : `${name}[${index}]`,
    "{x, y} or [x, y] of finite numbers",
    value,
  );
}

/** Reads an option that may be left out. */
export function optional<V, T>(
  read: (name: string, value: V) => T,
  name: string,
  value: V | undefined,
): T | undefined {
  return value === undefined ? undefined : read(name, value);
}

/** Every name of an options type, so that the compiler keeps the list whole. */
export type Keys<Options> = Readonly<Record<keyof Options, true>>;

/** Refuses anything but an object whose keys are all known. */
export function checkOptions(
  call: string,
  options: unknown,
  known: Readonly<Record<string, true>>,
): void {
  if (typeof options !== "object" || !options || Array.isArray(options)) {
    reject(`The options of ${call}`, "an object", options);
  }
  for (const key in options) {
    if (known[key] !== true) {
      const names = Object.keys(known).join(", ");
      fail("unknown-option", `${call} has no option "${key}". It takes ${names}.`);
    }
  }
}

/** The one option of `keys` that was given, if any. */
export function oneOf<O, K extends keyof O & string>(
  options: O,
  keys: readonly K[],
): K | undefined {
  let given: K | undefined;
  for (const key of keys) {
    if (options[key] === undefined) continue;
    if (given) conflict(given, key);
    given = key;
  }
  return given;
}

export function conflict(first: string, second: string): never {
  fail("conflict", `Got both ${first} and ${second}; give only one.`);
}
