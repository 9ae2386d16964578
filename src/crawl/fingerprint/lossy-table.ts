const WAYS = 4;
/** A set is `WAYS` pairs of key and value, and fits one cache line. */
const SET_LENGTH = WAYS * 2;
const FIRST_SETS = 256;
const GROWTH = 4;
/** Fuller than this, a table that could still grow would forget more than one entry in fifty. */
const FULLEST = 3 / 8;

/**
 * A map from well-mixed 32-bit hashes to non-zero integers, in 8 bytes an entry, where a `Map` would take 40 and a collector's time.
 * It grows up to `maxEntries` and may forget any entry; those that are read again last longest.
 */
export class LossyTable {
  private slots = new Int32Array(FIRST_SETS * SET_LENGTH);
  private added = 0;

  constructor(private readonly maxEntries: number) {}

  /** Zero for a key that is not there. */
  get(key: number): number {
    const set = this.setOf(key);
    const at = this.find(set, key);
    if (at < 0) return 0;
    const value = this.slots[at + 1];
    if (at !== set) this.insert(set, at, key, value);
    return value;
  }

  /** Replaces keys by their values. The sets are first read in a loop without branches, where the waits for memory overlap. */
  getAll(keys: Int32Array, count: number): void {
    let occupied = 0;
    for (let i = 0; i < count; i++) occupied |= this.slots[this.setOf(keys[i]) + 1];
    for (let i = 0; i < count; i++) keys[i] = occupied === 0 ? 0 : this.get(keys[i]);
  }

  set(key: number, value: number): void {
    const set = this.setOf(key);
    const at = this.find(set, key);
    if (at >= 0) this.slots[at + 1] = value;
    else this.append(set, key, value);
  }

  /** Uses the table as a set: true if the key is new. */
  add(key: number): boolean {
    if (this.get(key) !== 0) return false;
    this.append(this.setOf(key), key, 1);
    return true;
  }

  private setOf(key: number): number {
    return Math.imul(key, SET_LENGTH) & (this.slots.length - 1);
  }

  private find(set: number, key: number): number {
    const { slots } = this;
    for (let at = set; at < set + SET_LENGTH && slots[at + 1] !== 0; at += 2) if (slots[at] === (key | 0)) return at;
    return -1;
  }

  /** A newcomer goes second, so that a stream of keys met once never displaces the one that was read last. */
  private append(set: number, key: number, value: number): void {
    this.insert(this.slots[set + 1] === 0 ? set : set + 2, set + SET_LENGTH - 2, key, value);
    const entries = this.slots.length / 2;
    if (entries < this.maxEntries && ++this.added > entries * FULLEST) this.grow();
  }

  /** Puts an entry at `place`, and moves down those between there and `dropped`. */
  private insert(place: number, dropped: number, key: number, value: number): void {
    const { slots } = this;
    for (let at = dropped + 1; at > place + 1; at--) slots[at] = slots[at - 2];
    slots[place] = key;
    slots[place + 1] = value;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * GROWTH);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let to = this.setOf(old[from]);
      while (this.slots[to + 1] !== 0) to += 2;
      this.slots[to] = old[from];
      this.slots[to + 1] = old[from + 1];
    }
  }
}
