/**
 * A cache that holds between `size` and twice `size` of the entries used last. It turns over a whole generation at a time,
 * so a hit is one `Map` lookup; the link caches that use it are read for every link of every page.
 */
export class RecentMap<Key, Value> {
  private young = new Map<Key, Value>();
  private old = new Map<Key, Value>();

  constructor(private readonly size: number) {}

  get(key: Key): Value | undefined {
    const value = this.young.get(key);
    if (value !== undefined) return value;
    const aged = this.old.get(key);
    if (aged !== undefined) this.set(key, aged);
    return aged;
  }

  /** The value for `key`, made and kept if there is none. */
  obtain(key: Key, make: (key: Key) => Value): Value {
    let value = this.get(key);
    if (value === undefined) {
      value = make(key);
      this.set(key, value);
    }
    return value;
  }

  set(key: Key, value: Value): void {
    if (this.young.size >= this.size) [this.old, this.young] = [this.young, new Map()];
    this.young.set(key, value);
  }

  delete(key: Key): void {
    this.young.delete(key);
    this.old.delete(key);
  }

  clear(): void {
    this.young.clear();
    this.old.clear();
  }
}
