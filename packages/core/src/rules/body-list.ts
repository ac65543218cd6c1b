import type { Adapter } from "../adapter/adapter.js";
import { reject } from "../input/error.js";

/** The body that a user's value stands for. */
export function readBody<B>(adapter: Adapter<B>, name: string, value: unknown): B {
  return adapter.toBody(value) ?? reject(name, "a body of this engine", value, "not-a-body");
}

/** The bodies that a user has named, kept up to date with the arrays and collections that hold them. */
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
    const now = this.flatten();
    if (now.length === values.length && now.every((value, i) => value === values[i])) return;
    this.known = new Map(
      now.map((value, i) => [value, known.get(value) ?? readBody(adapter, `${name}[${i}]`, value)]),
    );
    this.bodies = new Set(this.known.values());
    this.values = [...now];
  }

  private flatten(): readonly unknown[] {
    const { name, given, adapter, known } = this;
    if (Array.isArray(given) || given instanceof Set) {
      const values: unknown[] = [];
      for (const each of given) {
        // What is still in its place was a body last time.
        const members = each === this.values[values.length] ? undefined : adapter.membersOf?.(each);
        if (members) for (const member of members) values.push(member);
        else values.push(each);
      }
      return values;
    }
    const members = adapter.membersOf?.(given);
    if (members) return members;
    if (known.has(given) || adapter.toBody(given) !== undefined) return [given];
    return reject(name, "a body, or a list of bodies: an array, Set, Group or Composite", given);
  }
}
