interface Item {
  /** From `resolveUrl`. */
  url: string;
}

/** All URLs of an origin begin with this, so it never divides them. */
const homeOf = ({ url }: Item): string => new URL('/', url).href;

/** Divides origins into rising ranges, as a sample sort does. */
export class OriginRanges {
  private readonly bounds: string[] = [];

  /** There are up to `count` ranges, as even as `sample` is typical. */
  constructor(sample: Item[], count: number) {
    const step = Math.ceil(sample.length / count);
    for (let at = step; at < sample.length; at += step) this.bounds.push(homeOf(sample[at]));
    this.bounds.sort();
  }

  /** The items of each range, in the order in which they came. */
  deal<Some extends Item>(items: Some[]): Some[][] {
    const ranges = Array.from({ length: this.bounds.length + 1 }, (): Some[] => []);
    for (const item of items) ranges[this.rangeOf(item.url)].push(item);
    return ranges;
  }

  private rangeOf(url: string): number {
    const { bounds } = this;
    let low = 0;
    for (let high = bounds.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (url < bounds[middle]) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
