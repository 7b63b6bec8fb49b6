export interface Recent<T> {
  get(key: string): T | undefined;
  set(key: string, value: T): void;
}

/** Holds the values that were set last. */
export function recent<T>(most: number): Recent<T> {
  const values = new Map<string, T>();
  return {
    get: (key) => values.get(key),
    set(key, value) {
      values.delete(key);
      values.set(key, value);
      for (const oldest of [...values.keys()].slice(0, -most)) values.delete(oldest);
    },
  };
}
