import { hashText } from '../base/hash.ts';

const FIRST_SLOTS = 16;
/** A slot is a name's hash, and then its number counted from 1. Zero marks a free one. */
const SLOT_SIZE = 2;

/**
 * A map whose keys are the names of hosts or sites. It keeps them as bytes, since a crawl may have millions:
 * a `Map` of that many strings misses the CPU's cache several times in each lookup, and slows every full collection.
 */
export class NameMap<Value> {
  /** Unknown to whoever wrote the names, so that they cannot be made to collide. */
  private readonly salt = Math.floor(Math.random() * 2 ** 30);
  /** Open addressing, at most half full. */
  private slots = new Int32Array(FIRST_SLOTS * SLOT_SIZE);
  /** A byte for each character, until a name comes that needs two. */
  private codes: Uint8Array | Uint16Array = new Uint8Array(0);
  /** Name n lies in `codes` from `bounds[n - 1]` to `bounds[n]`. */
  private bounds = new Uint32Array(FIRST_SLOTS / 2 + 1);
  private readonly values: Value[] = [];

  get size(): number {
    return this.values.length;
  }

  get(name: string): Value | undefined {
    const number = this.slots[this.slotOf(name, this.hashOf(name)) + 1];
    return number === 0 ? undefined : this.values[number - 1];
  }

  /** Stores `value`, or what `combine` makes of it and the one that is there. */
  merge<Added extends Value>(name: string, value: Added, combine: (known: Value, added: Added) => Value): void {
    const hash = this.hashOf(name);
    const slot = this.slotOf(name, hash);
    const number = this.slots[slot + 1];
    if (number !== 0) {
      this.values[number - 1] = combine(this.values[number - 1], value);
      return;
    }
    this.append(name);
    this.slots[slot] = hash;
    this.slots[slot + 1] = this.values.push(value);
    if (this.size === this.bounds.length - 1) this.grow();
  }

  /** In the order in which they came. */
  *names(): Generator<string> {
    for (let at = 0; at < this.size; at++) yield String.fromCharCode(...this.codes.subarray(this.bounds[at], this.bounds[at + 1]));
  }

  private hashOf(name: string): number {
    return hashText(name, this.salt) | 0;
  }

  /** The slot that holds the name, or else the free one that would. */
  private slotOf(name: string, hash: number): number {
    const { slots } = this;
    const mask = slots.length - SLOT_SIZE;
    for (let slot = hash & mask; ; slot = (slot + SLOT_SIZE) & mask) {
      const number = slots[slot + 1];
      if (number === 0 || (slots[slot] === hash && this.spells(number, name))) return slot;
    }
  }

  private spells(number: number, name: string): boolean {
    const start = this.bounds[number - 1];
    if (this.bounds[number] - start !== name.length) return false;
    for (let at = 0; at < name.length; at++) if (this.codes[start + at] !== name.charCodeAt(at)) return false;
    return true;
  }

  private append(name: string): void {
    const start = this.bounds[this.size];
    const end = start + name.length;
    if (end > this.codes.length) {
      const larger = this.codes instanceof Uint8Array ? new Uint8Array(2 * end) : new Uint16Array(2 * end);
      larger.set(this.codes);
      this.codes = larger;
    }
    for (let at = 0; at < name.length; at++) {
      const code = name.charCodeAt(at);
      if (code > 0xff && this.codes instanceof Uint8Array) this.codes = Uint16Array.from(this.codes);
      this.codes[start + at] = code;
    }
    this.bounds[this.size + 1] = end;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - SLOT_SIZE;
    for (let from = 0; from < old.length; from += SLOT_SIZE) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + SLOT_SIZE) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
    const bounds = new Uint32Array(2 * this.size + 1);
    bounds.set(this.bounds);
    this.bounds = bounds;
  }
}
