/** A growing list of 32-bit numbers that is reused, so that coding a graph allocates nothing for each node. */
export class IntList {
  items = new Int32Array(16);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.reserve(this.length + 1);
    this.items[this.length++] = value;
  }

  /** Makes room for `size` items in all, and returns the array that has it. */
  reserve(size: number): Int32Array {
    if (size > this.items.length) {
      const larger = new Int32Array(Math.max(size, 2 * this.items.length));
      larger.set(this.items);
      this.items = larger;
    }
    return this.items;
  }

  /** Shares its memory with the list. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }

  copyFrom({ items, length }: IntList): void {
    const own = this.reserve(length);
    for (let i = 0; i < length; i++) own[i] = items[i];
    this.length = length;
  }

  /** Adds the items of `other`. Both lists are ascending, and this one stays so. */
  merge(other: IntList): void {
    const own = this.reserve(this.length + other.length);
    const added = other.items;
    let i = this.length - 1;
    for (let j = other.length - 1; j >= 0; j--) {
      for (; i >= 0 && own[i] > added[j]; i--) own[i + j + 1] = own[i];
      own[i + j + 1] = added[j];
    }
    this.length += other.length;
  }

  sortDistinct(): void {
    const { items } = this;
    let ascending = 1;
    while (ascending < this.length && items[ascending - 1] < items[ascending]) ascending++;
    if (ascending >= this.length) return;
    this.view().sort();
    let kept = 1;
    for (let i = 1; i < this.length; i++) if (items[i] !== items[kept - 1]) items[kept++] = items[i];
    this.length = kept;
  }
}
