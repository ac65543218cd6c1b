import { type ListenerTable, listen } from "truearc/adapter";
import { intercept } from "../engine/intercept.js";
import type { Engine } from "../engine/internals.js";

export type Entries = Parameters<typeof listen>[1];

/**
 * Listeners on an engine that outlive `Events.off`, which replaces a list of listeners or the whole table.
 * Each event starts by reading the table, so that is when they are put back.
 */
export class LastingListeners {
  private entries: Entries = [];
  private table?: ListenerTable;
  /** The table's lists, as they were once the entries were in. */
  private lists: ListenerTable = {};
  private unlisten?: () => void;
  private restore?: () => void;

  constructor(private readonly engine: Engine) {}

  /** Returns the function that takes them away. */
  add(entries: Entries): () => void {
    this.replace([...this.entries, ...entries]);
    return () => this.replace(this.entries.filter((each) => !entries.includes(each)));
  }

  private replace(entries: Entries): void {
    this.restore?.();
    this.entries = entries;
    this.renew(this.engine.events);
    this.restore = entries.length ? intercept(this.engine, "events", this.check) : undefined;
  }

  private readonly check = (table?: ListenerTable): ListenerTable | undefined => {
    let intact = table === this.table;
    for (const [name] of this.entries) intact &&= table?.[name] === this.lists[name];
    if (!intact) this.renew(table);
    return this.table;
  };

  private renew(table?: ListenerTable): void {
    this.unlisten?.();
    this.engine.events = this.table = table ?? {};
    this.unlisten = listen(this.table, this.entries);
    this.lists = { ...this.table };
  }
}
