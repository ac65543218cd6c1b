let peeking = false;

/** Does some work in which intercepted fields are read as plain ones, since no step is reading them. */
export function peek<T>(work: () => T): T {
  const was = peeking;
  peeking = true;
  try {
    return work();
  } finally {
    peeking = was;
  }
}

/**
 * Calls `onRead` whenever a field is read, and gives the reader what that returns.
 * The returned function makes it a plain field again.
 */
export function intercept<T extends object, K extends keyof T>(
  object: T,
  key: K,
  onRead: (value: T[K]) => T[K],
): () => void {
  let value = object[key];
  const get = () => (peeking ? value : onRead(value));
  const set = (given: T[K]) => {
    value = given;
  };
  Object.defineProperty(object, key, { get, set, configurable: true, enumerable: true });
  return () => {
    Object.defineProperty(object, key, { value, writable: true });
  };
}
