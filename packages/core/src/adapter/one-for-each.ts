/**
 * Keeps one value for each object, such as the hook that all predictors on a world share. The value is
 * made on first use, with that call's further arguments, and goes when the object does.
 */
export function oneForEach<K extends object, A extends unknown[], V>(
  create: (key: K, ...args: A) => V,
): (key: K, ...args: A) => V {
  const values = new WeakMap<K, V>();
  return (key, ...args) => {
    if (!values.has(key)) values.set(key, create(key, ...args));
    return values.get(key) as V;
  };
}
