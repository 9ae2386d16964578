const SOURCE = Symbol('methods');

interface Holder<Methods> {
  [SOURCE]: { make(): Methods; made: Methods | undefined };
}

/**
 * Gives a function that lends methods to plain data. They are made when the first is asked for, since making them for every page
 * costs a crawl 2% to 3% of its CPU time. They are inherited and bound, so the data prints and clones as it is, and they destructure.
 */
export function lazyMethods<Methods extends object>(
  names: Record<keyof Methods, true>,
): <Fields extends object>(fields: Fields, make: () => Methods) => Fields & Methods {
  const prototype = {};
  for (const name of Object.keys(names) as (keyof Methods)[]) {
    Object.defineProperty(prototype, name, {
      enumerable: true,
      configurable: true,
      get(this: Holder<Methods>): unknown {
        const source = this[SOURCE];
        source.made ??= source.make();
        return source.made[name];
      },
      set(this: object, value: unknown): void {
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
  return (fields, make) => {
    Object.defineProperty(fields, SOURCE, { value: { make, made: undefined }, configurable: true });
    return Object.setPrototypeOf(fields, prototype);
  };
}
