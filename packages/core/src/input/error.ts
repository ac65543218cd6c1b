/** What kind of mistake a {@link TruearcError} reports. These strings are stable. */
export type ErrorCode =
  | "bad-input"
  | "unknown-option"
  | "conflict"
  | "over-limit"
  | "not-a-body"
  | "not-in-world"
  | "unstable-body"
  | "timestep-unknown"
  | "unsupported"
  | "disposed";

/** A caller's mistake. It is thrown before anything in the world has been changed. */
export class TruearcError extends Error {
  override readonly name = "TruearcError";
  /** The kind of mistake, for programs to test. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Throws a {@link TruearcError}. */
export function fail(code: ErrorCode, message: string): never {
  throw new TruearcError(code, message);
}

/** Throws an error that says what `name` has to be and what it was. */
export function reject(
  name: string,
  expected: string,
  value: unknown,
  code: ErrorCode = "bad-input",
): never {
  fail(code, `${name} must be ${expected}; got ${describe(value)}.`);
}

/** A short rendering of any value. Engine objects are cyclic, so it looks one level deep. */
function describe(value: unknown, nested = false): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (nested) return "…";
  const list = "length" in value;
  const entries = Object.entries(value);
  const shown = entries
    .slice(0, 3)
    .map(([key, item]) => (list ? "" : `${key}: `) + describe(item, true));
  if (entries.length > 3) shown.push("…");
  return list ? `[${shown.join(", ")}]` : `{${shown.join(", ")}}`;
}

/** A number to five significant digits, for messages. */
export function brief(value: number): number {
  return Number(value.toPrecision(5));
}
