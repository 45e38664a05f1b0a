const MAX_CACHED_TEXT_COUNT = 4096;
const MAX_CACHED_TEXT_LENGTH = 1000;

interface Cache<Key, Value> {
  getOrInsertComputed(key: Key, compute: () => Value): Value;
  delete(key: Key): boolean;
}

/** Returns the cached value of `key`, computing it on a miss. A rejected promise is evicted, so the next call retries. */
export function getOrCompute<Key, Value>(cache: Cache<Key, Value>, key: Key, compute: () => Value): Value {
  return cache.getOrInsertComputed(key, () => {
    const value = compute();
    if (value instanceof Promise) value.catch(() => cache.delete(key));
    return value;
  });
}

/** Memoizes a pure function of a string that manifests repeat. The cache is cleared when full, as a server never ends. */
export function memoizeByText<Value extends NonNullable<unknown>>(compute: (text: string) => Value) {
  const cache = new Map<string, Value>();
  return (text: string): Value => {
    const cached = cache.get(text);
    if (cached !== undefined) return cached;
    if (text.length > MAX_CACHED_TEXT_LENGTH) return compute(text);
    if (cache.size >= MAX_CACHED_TEXT_COUNT) cache.clear();
    return cache.getOrInsert(text, compute(text));
  };
}

/** Memoizes a pure function by the identity of its first argument, which must not be mutated afterwards. */
export function memoizeByIdentity<Key extends object, Rest extends unknown[], Value>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key, ...rest) => cache.get(key) ?? getOrCompute(cache, key, () => compute(key, ...rest));
}
