import { DeepCopy } from "./deep-copy.js";
import type { RuleData } from "./rule.js";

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
