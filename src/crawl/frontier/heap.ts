export interface HeapItem {
  /** The item's key. Call `place` after changing it. */
  readyAt: number;
  /** Its index in the one heap that holds it, or -1. */
  slot: number;
}

/** A min-heap whose items know their own index, so that one can be moved or removed without a search. */
export class Heap<Item extends HeapItem> {
  private readonly items: Item[] = [];

  get size(): number {
    return this.items.length;
  }

  first(): Item | undefined {
    return this.items[0];
  }

  /** Adds an item, or moves it to where its key belongs. */
  place(item: Item): void {
    const { items } = this;
    let at = item.slot < 0 ? items.length : item.slot;
    items[at] = item;
    while (at > 0 && items[(at - 1) >> 1].readyAt > item.readyAt) at = this.move((at - 1) >> 1, at);
    for (let child = 2 * at + 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && items[child + 1].readyAt < items[child].readyAt) child++;
      // Among equals the item goes last, so that they take turns.
      if (items[child].readyAt > item.readyAt) break;
      at = this.move(child, at);
    }
    items[at] = item;
    item.slot = at;
  }

  remove(item: Item): void {
    if (item.slot < 0) return;
    const last = this.items.pop();
    if (last && last !== item) {
      last.slot = item.slot;
      this.place(last);
    }
    item.slot = -1;
  }

  private move(from: number, to: number): number {
    this.items[to] = this.items[from];
    this.items[to].slot = to;
    return from;
  }
}
