export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** Remembers the results for the last `capacity` keys. */
export function memoized<T, K = string>(capacity: number, compute: (key: K) => T): (key: K) => T {
  const results = new Map<K, { value: T }>();
  return (key) => {
    let result = results.get(key);
    if (!result) {
      result = { value: compute(key) };
      if (results.size >= capacity) results.delete(results.keys().next().value ?? key);
      results.set(key, result);
    }
    return result.value;
  };
}
