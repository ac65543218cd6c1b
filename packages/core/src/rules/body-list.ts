import type { Adapter } from "../adapter/adapter.js";
import { reject } from "../input/error.js";

/** The body that a user's value stands for. */
export function readBody<B>(adapter: Adapter<B>, name: string, value: unknown): B {
  return adapter.toBody(value) ?? reject(name, "a body of this engine", value, "not-a-body");
}

/** The present members of a list, a Set or one of the engine's own collections. */
export function readBodies<B>(adapter: Adapter<B>, name: string, given: unknown): B[] {
  const values = flatten(adapter, name, given, []);
  return [...new Set(values.map((value, i) => readBody(adapter, `${name}[${i}]`, value)))];
}

/** The values that a user has named, in one list. Those that are in the same place in `last` are known to be bodies. */
function flatten<B>(
  adapter: Adapter<B>,
  name: string,
  given: unknown,
  last: readonly unknown[],
): unknown[] {
  const isList = Array.isArray(given) || given instanceof Set;
  const values: unknown[] = [];
  for (const each of isList ? given : [given]) {
    const isKnown = each === last[values.length] && values.length < last.length;
    const members = isKnown ? undefined : adapter.membersOf?.(each);
    if (members) for (const member of members) values.push(member);
    else if (isList || isKnown || adapter.toBody(each) !== undefined) values.push(each);
    else reject(name, "a body, or a list of bodies: an array, Set, Group or Composite", given);
  }
  return values;
}

/** The bodies that a rule names, kept up to date with the arrays and collections that hold them. */
export class BodyList<B> {
  bodies: ReadonlySet<B> = new Set();
  private values: readonly unknown[] = [];
  /** A destroyed sprite no longer leads to its body, so what each value stood for is kept. */
  private known = new Map<unknown, B>();

  constructor(
    private readonly name: string,
    private readonly given: unknown,
    private readonly adapter: Adapter<B>,
  ) {
    this.refresh();
  }

  /** Takes in any change that the game has made. */
  refresh(): void {
    const { name, adapter, values, known } = this;
    const now = flatten(adapter, name, this.given, values);
    if (now.length === values.length && now.every((value, i) => value === values[i])) return;
    this.known = new Map(
      now.map((value, i) => [value, known.get(value) ?? readBody(adapter, `${name}[${i}]`, value)]),
    );
    this.bodies = new Set(this.known.values());
    this.values = now;
  }
}
