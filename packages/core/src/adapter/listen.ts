/** How engines store listeners: lists by event name. */
export type ListenerTable = Record<string, ((event: never) => void)[] | undefined>;

const ours = new WeakSet<object>();

/** Whether a listener is the game's, and not one that `listen` added. */
export const isGameListener = (listener: object): boolean => !ours.has(listener);

/** Whether the game itself listens to an event. */
export const gameListens = (table: ListenerTable | null | undefined, name: string): boolean =>
  !!table?.[name]?.some(isGameListener);

/**
 * Adds listeners to an engine's table, each ahead of or behind the game's own, and returns the
 * function that removes them. Adding and removing replace a list, because an engine that is walking
 * it would otherwise skip one of the game's listeners.
 */
export function listen(
  table: ListenerTable,
  entries: [name: string, place: "first" | "last", listener: (event: never) => void][],
): () => void {
  const added = entries.map(([name, place, listener]) => {
    // The game may add listeners later, so one that has to be last is moved there as each event starts.
    const stayLast = () => {
      const list = table[name] ?? [];
      const index = list.indexOf(listener);
      if (index >= 0 && index < list.length - 1) list.push(...list.splice(index, 1));
    };
    ours.add(listener).add(stayLast);
    const others = table[name] ?? [];
    table[name] = place === "first" ? [listener, ...others] : [stayLast, ...others, listener];
    return { name, own: [listener, stayLast] };
  });
  return () => {
    for (const { name, own } of added) {
      table[name] = table[name]?.filter((other) => !own.includes(other));
      if (!table[name]?.length) delete table[name];
    }
  };
}
