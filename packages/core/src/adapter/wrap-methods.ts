// biome-ignore lint/suspicious/noExplicitAny: it stands for every method.
type Method = (...args: any[]) => unknown;

/** For each method, a function that gets the method beneath and gives the wrapper. */
export type Wrappers<T> = {
  [K in keyof T]?: T[K] extends Method ? (beneath: T[K]) => T[K] : never;
};

/**
 * Wraps some methods of one object, and returns the function that takes the wrappers away. An inherited
 * method is looked up in each call, so a later patch of its class still acts. If the game has since put
 * a wrapper of its own around ours, ours has to stay, and then only passes calls on.
 */
export function wrapMethods<T extends object>(target: T, wrappers: Wrappers<T>): () => void {
  const methods = target as Record<string, Method>;
  const entries = Object.entries(wrappers) as [string, (beneath: Method) => Method][];
  const undo = entries.map(([name, wrap]) => {
    const own = Object.hasOwn(target, name) ? methods[name] : undefined;
    const beneath: Method =
      own ??
      function (this: unknown, ...args) {
        return Object.getPrototypeOf(target)[name].apply(this, args);
      };
    let current = wrap(beneath);
    function wrapper(this: unknown, ...args: unknown[]): unknown {
      return current.apply(this, args);
    }
    // Assigning more than a dozen would put the object in V8's slow dictionary mode.
    Object.defineProperty(target, name, {
      value: wrapper,
      writable: true,
      enumerable: true,
      configurable: true,
    });
    return () => {
      current = beneath;
      if (methods[name] !== wrapper) return;
      if (own) methods[name] = own;
      else delete methods[name];
    };
  });
  // Deleting the newest property first keeps the object in a shape that the JIT knows.
  undo.reverse();
  return () => {
    for (const each of undo) each();
  };
}
