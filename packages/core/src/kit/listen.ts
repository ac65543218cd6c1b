/** How all three engines store listeners: lists by event name. */
export type ListenerTable = Record<string, ((event: never) => void)[] | undefined>;

/**
 * Adds listeners to an engine's table, each ahead of or behind the game's own, and returns the
 * function that removes them. Lists are replaced and never edited, because engines walk them in
 * place and would skip one of the game's listeners.
 */
export function listen(
  table: ListenerTable,
  entries: [name: string, place: "first" | "last", listener: (event: never) => void][],
): () => void {
  for (const [name, place, listener] of entries) {
    const list = table[name] ?? [];
    table[name] = place === "first" ? [listener, ...list] : [...list, listener];
  }
  return () => {
    for (const [name, , listener] of entries) {
      table[name] = table[name]?.filter((other) => other !== listener);
      if (!table[name]?.length) delete table[name];
    }
  };
}
