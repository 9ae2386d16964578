// An object of application state, asked for its values under the names that shops commonly give them.
import { decodeEntities } from '../../../scan/entities.ts';
import { squeeze } from '../../flat/head.ts';
import { isObject, type JsonObject, listOf } from '../../values/json.ts';

/** `sale_price`, `salePrice` and `SalePrice` are one name. */
export const plainKey = (key: string): string => key.toLowerCase().replace(/[_-]/g, '');

export function textOf(value: unknown): string | null {
  if (typeof value === 'number') return String(value);
  // Next.js writes `$undefined` for a missing value, and doubles a dollar sign that starts a text.
  if (typeof value !== 'string' || value === '$undefined') return null;
  return squeeze(decodeEntities(value.replace(/^\$\$/, '$'), 'text')) || null;
}

export class Entry {
  private readonly values: Map<string, unknown>;

  /** `byKey` has the objects of a normalised cache, such as Apollo's, to which others refer. */
  constructor(
    readonly object: JsonObject,
    private readonly byKey: Map<string, JsonObject>,
  ) {
    // Such a cache adds a field's arguments to its name: `variants({"first":9})`.
    this.values = new Map(Object.entries(object).map(([key, value]) => [plainKey(key.split('(', 1)[0]), value]));
  }

  value(name: string): unknown {
    return this.values.get(name);
  }

  /** The first text or number under these names. */
  text(...names: string[]): string | null {
    for (const name of names) {
      const text = textOf(this.values.get(name));
      if (text !== null) return text;
    }
    return null;
  }

  entry(name: string): Entry | undefined {
    const value = this.values.get(name);
    return this.wrap(Array.isArray(value) ? value[0] : value);
  }

  /** The items of a list, past GraphQL's `edges` and `nodes`. */
  items(name: string): (Entry | string)[] {
    const holder = Array.isArray(this.values.get(name)) ? undefined : this.entry(name);
    const inner = holder?.value('edges') ?? holder?.value('nodes') ?? holder?.value('items') ?? holder?.value('data');
    return listOf(inner ?? this.values.get(name)).flatMap((item) => {
      const entry = this.wrap(item);
      return entry?.entry('node') ?? entry ?? textOf(item) ?? [];
    });
  }

  entries(name: string): Entry[] {
    return this.items(name).filter((item) => item instanceof Entry);
  }

  private wrap(value: unknown): Entry | undefined {
    return isObject(value) ? new Entry(this.byKey.get(value.__ref as string) ?? value, this.byKey) : undefined;
  }
}
