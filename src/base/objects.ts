export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A member by a name from outside, which may be `constructor` or `__proto__`. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** A copy without the members that are undefined. */
export function defined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

/** Makes a member compute its value when it is first read. From then on it is a plain one. */
export function computeOnDemand<T, Key extends keyof T>(object: T, key: Key, compute: () => T[Key]): void {
  const set = (value: T[Key]): T[Key] => {
    Reflect.defineProperty(object as object, key, { value, writable: true });
    return value;
  };
  Object.defineProperty(object, key, {
    get: () => set(compute()),
    set,
    enumerable: true,
    configurable: true,
  });
}
