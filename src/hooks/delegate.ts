/**
 * An object that stands in for another, with some methods of its own. The other's methods and
 * accessors still run on the other, so private fields work. It is no Proxy, since Pulumi has to be
 * able to serialise it.
 */
export function delegateTo(target: object, overrides: Record<string, unknown>): unknown {
  const wrapper = Object.create(target) as object;
  for (
    let level: object | null = target;
    level && level !== Object.prototype;
    level = Reflect.getPrototypeOf(level)
  ) {
    for (const name of Object.getOwnPropertyNames(level)) {
      if (name === "constructor" || Object.hasOwn(wrapper, name)) continue;
      const found = Object.getOwnPropertyDescriptor(level, name);
      if (typeof found?.value === "function") define(wrapper, name, forwardCall(target, name));
      else Object.defineProperty(wrapper, name, forwardAccess(target, name, found?.enumerable));
    }
  }
  for (const [name, value] of Object.entries(overrides)) define(wrapper, name, value);
  return wrapper;
}

function define(object: object, name: string, value: unknown): void {
  Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}

function forwardCall(target: object, name: string): (...args: unknown[]) => unknown {
  const methods = target as Record<string, ((...args: unknown[]) => unknown) | undefined>;
  return (...args) => methods[name]?.(...args);
}

function forwardAccess(target: object, name: string, enumerable = false): PropertyDescriptor {
  const fields = target as Record<string, unknown>;
  return {
    get: () => fields[name],
    set: (value: unknown) => {
      fields[name] = value;
    },
    enumerable,
    configurable: true,
  };
}
