// A bounded cache for results that successive frames repeat.

/** Returns the value that `compute` gave for `key`. Once it has `maxSize` values, it starts again. */
export function createCache<T>(maxSize: number): (key: string, compute: () => T) => T {
  const values = new Map<string, T>();
  return (key, compute) => {
    let value = values.get(key);
    if (value === undefined) {
      if (values.size >= maxSize) values.clear();
      value = compute();
      values.set(key, value);
    }
    return value;
  };
}
