// The variants of WooCommerce and Magento, whose markup gives only the lowest price.

import { decodeEntities } from '../../../scan/entities.ts';
import type { FlatDocument, Node } from '../../flat/document.ts';
import { squeeze } from '../../flat/head.ts';
import { Tag } from '../../flat/names.ts';
import { isObject, type JsonObject, listOf } from '../../values/json.ts';
import { literalsIn } from '../../values/script-json.ts';
import { labelOf, type Variant } from '../variant.ts';
import { variantOf } from './describe.ts';
import { Entry, textOf } from './entry.ts';

const objectAt = (value: unknown, key: string): JsonObject => (isObject(value) && isObject(value[key]) ? value[key] : {});

/** The cards of other products have such forms too, but none to put in the cart. An option's menu has its name for readers. */
export function wooVariants(document: FlatDocument): Variant[] {
  const isOwn = (form: Node): boolean => /^(?=.*\bvariations_form\b)(.*\s)?cart(\s|$)/s.test(document.attribute(form, 'class') ?? '');
  const form = document.all(Tag.form).find(isOwn);
  if (form === undefined) return [];
  const shown = new Map(
    document.all(Tag.select, form).flatMap((menu) =>
      document.all(Tag.option, menu).map((option) => {
        const key = `${document.attribute(menu, 'name')?.toLowerCase()}=${document.attribute(option, 'value')}`;
        // Some menus add the price.
        return [
          key,
          squeeze(decodeEntities(document.sourceOf(option), 'text')).replace(/ [-–(]+ ?(\p{Sc}|[\d.,]+ ?\p{Sc}).*/u, ''),
        ] as const;
      }),
    ),
  );
  const [literal] = literalsIn(document.attribute(form, 'data-product_variations') ?? '');
  return listOf(literal?.value)
    .filter(isObject)
    .map((object) => {
      const variant = variantOf(new Entry(object, new Map()), null);
      const label = labelOf(Object.entries(variant.options).map(([name, value]) => shown.get(`${name}=${value}`) ?? value));
      const isBackOrder = /available-on-backorder/.test(String(object.availability_html));
      return { ...variant, label, availability: isBackOrder ? 'BackOrder' : variant.availability };
    });
}

/** `config` has `optionPrices`, and like it `sku` and `images`, by the variant's id. Each option lists the variants that have it. */
export function magentoVariants(config: JsonObject): Variant[] {
  const labels = new Map<unknown, (string | null)[]>();
  const attributes = Object.values(objectAt(config, 'attributes')).filter(isObject);
  for (const option of attributes.flatMap((attribute) => listOf(attribute.options)).filter(isObject)) {
    for (const id of listOf(option.products)) labels.set(String(id), [...(labels.get(String(id)) ?? []).slice(0, 9), textOf(option.label)]);
  }
  return Object.entries(objectAt(config, 'optionPrices')).map(([id, prices]) => {
    const object = { id, prices, sku: objectAt(config, 'sku')[id], images: objectAt(config, 'images')[id] };
    return { ...variantOf(new Entry(object, new Map()), null), label: labelOf(labels.get(id) ?? []) };
  });
}
