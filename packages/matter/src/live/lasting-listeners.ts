import { type ListenerTable, listen } from "truearc/adapter";
import { intercept } from "../engine/intercept.js";
import type { Engine } from "../engine/internals.js";

export type Entries = Parameters<typeof listen>[1];

/** The names are written out, since this runs for each event, and looking them up in a loop is slow. */
const sameLists = (a: ListenerTable, b: ListenerTable) =>
  a.beforeUpdate === b.beforeUpdate &&
  a.afterUpdate === b.afterUpdate &&
  a.collisionStart === b.collisionStart &&
  a.collisionActive === b.collisionActive &&
  a.collisionEnd === b.collisionEnd;

/**
 * Gives a function that adds listeners to an engine, until the function that it returns is called. They outlive
 * `Events.off`, which replaces a list or the whole table: each event starts by reading the table, and that puts them back.
 */
export function lastingListeners(engine: Engine): (added: Entries) => () => void {
  let entries: Entries = [];
  let table: ListenerTable;
  /** The table's lists, as they were once the entries were in. */
  let lists: ListenerTable;
  let unlisten: (() => void) | undefined;
  let restore: (() => void) | undefined;

  function renew(found?: ListenerTable): ListenerTable {
    unlisten?.();
    engine.events = table = found ?? {};
    // An event costs a step some time, and a contact's is only of interest around the game's own listeners.
    const wanted = entries.filter(([name]) => name.endsWith("Update") || table[name]);
    unlisten = listen(table, wanted);
    lists = { ...table };
    return table;
  }

  const check = (found?: ListenerTable) =>
    found === table && sameLists(table, lists) ? table : renew(found);

  function replace(wanted: Entries): void {
    restore?.();
    entries = wanted;
    renew(engine.events);
    restore = entries.length ? intercept(engine, "events", check) : undefined;
  }

  return (added) => {
    replace([...entries, ...added]);
    return () => replace(entries.filter((each) => !added.includes(each)));
  };
}
