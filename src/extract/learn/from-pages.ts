// Learning with no examples: what varies between the pages of one template, or between the records of a list, is a field.
import { findElements } from '../dom.ts';
import type { SchemaJson } from '../schema/index.ts';
import type { JsonNode } from '../schema/json.ts';
import type { RuleJson } from '../schema/rule.ts';
import { contains } from './candidates.ts';
import { type Page, scopeOf } from './from-examples.ts';
import { induceRule, type Scope, shortened } from './induce.ts';
import { isGenerated, leavesOf, pathText } from './json-leaves.ts';
import { learnJson } from './json-pages.ts';
import { isAside } from './main-place.ts';
import { nameOf, ownName } from './names.ts';
import { findRecordList, selectorForRecords } from './records.ts';
import { findSlots, fixedTexts, isPrice, type Slot, typeOf } from './slots.ts';
import { elementOf } from './targets.ts';
import { isFurniture, likeness, pathOf } from './units.ts';

const MOST_PAGES = 12;
const MOST_RECORDS = 40;
const MOST_FIELDS = 30;
const SAME_TEMPLATE = 0.6;

/** Up to `count` items, evenly spaced. */
export function spread<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);
}

function shapeOf({ document, json }: Page): Set<string> {
  if (json) return new Set(leavesOf(json).map(({ steps }) => pathText(steps, isGenerated)));
  return new Set(findElements(document, (element) => !isFurniture(element)).map(pathOf));
}

/** The largest group of pages that are built alike.  Three pages or fewer are taken as they come. */
function commonestTemplate(pages: Page[]): Page[] {
  const shapes = pages.map(shapeOf);

  const groups = shapes.map((shape) => {
    const scores = shapes.map((other) => likeness(shape, other));
    const typical = scores.toSorted((a, b) => b - a)[Math.floor(pages.length / 2)];
    const least = Math.max(pages.length > 3 ? SAME_TEMPLATE : 0, typical - 0.2) * (typical < SAME_TEMPLATE ? 0.8 : 1);
    return { members: pages.filter((_, i) => scores[i] >= least), weight: scores.reduce((sum, score) => sum + score ** 2, 0) };
  });
  return groups.sort((a, b) => b.weight - a.weight)[0].members;
}

/**
 * Of slots with the same values, in the page's order. The first that says what it is stands at the value's main place, and the others
 * only mention it. But under a label of its own, a value may be another fact that happens to be equal, such as the price with tax.
 */
function withoutMentions(same: Slot[]): Slot[] {
  const inContent = same.filter((slot) => !isAside(slot.flat()[0].target.node));
  const places = inContent.length > 0 ? inContent : same;
  const isLabelled = (slot: Slot): boolean => slot.flat()[0].label !== null;
  const main = places.find(isTitle) ?? places.find((slot) => isLabelled(slot) || ownName(slot) !== undefined) ?? places[0];
  const isOtherFact = (slot: Slot): boolean => isLabelled(slot) && !slot.flat()[0].isLabelGuessed && nameOf(slot) !== nameOf(main);
  return places.filter((slot) => slot === main || isOtherFact(slot));
}

function isTitle(slot: Slot): boolean {
  const element = elementOf(slot.flat()[0].target);
  return [element, element?.parent].some((holder) => holder && 'name' in holder && holder.name === 'h1');
}

/** Labelled values, headings and prices are kept first when there are too many fields. */
function worthKeeping(slots: Slot[]): Slot[] {
  const worth = (slot: Slot): number => {
    const [{ label, value }] = slot.flat();
    const filledOnce = slot.filter((cells) => cells.length === 1).length / slot.length;
    return (isTitle(slot) ? 3 : label || isPrice(value) ? 1 : 0) + filledOnce;
  };
  const byValues = new Map<string, Slot[]>();
  for (const slot of slots) {
    const values = JSON.stringify(slot.map((cells) => cells.map(({ value }) => value)));
    byValues.set(values, [...(byValues.get(values) ?? []), slot]);
  }
  const distinct = [...byValues.values()].flatMap(withoutMentions);
  const kept = new Set(distinct.sort((a, b) => worth(b) - worth(a)).slice(0, MOST_FIELDS));
  return slots.filter((slot) => kept.has(slot));
}

function fieldsFor(slots: Slot[], scopes: Scope[]): SchemaJson['fields'] {
  // An export's own columns are called url and source.
  const taken = new Set(['url', 'source']);
  const fields = new Map<string, RuleJson | string>();
  for (const slot of worthKeeping(slots)) {
    const samples = scopes
      .map((scope, i) => ({
        ...scope,
        values: slot[i].map(({ value }) => value),
        targets: slot[i].slice(0, 1).map(({ target }) => target),
      }))
      .sort((a, b) => Math.sign(b.values.length) - Math.sign(a.values.length));
    const base = nameOf(slot);
    const rule = induceRule(
      { name: base, isList: slot.some((cells) => cells.length > 1), samples, others: [] },
      { least: 0.7, fallbacks: 0, trials: 80 },
    );
    if (!rule) continue;
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}_${count}`;
    taken.add(name);
    const type = rule.type ?? typeOf(slot);
    fields.set(name, shortened(type ? { ...rule, type } : rule));
  }
  return Object.fromEntries(fields);
}

function learnMarkup(compared: Page[]): SchemaJson | null {
  const scopes = compared.map(scopeOf);
  const slots = findSlots(scopes);
  const list = findRecordList(
    compared.map(({ document }) => document),
    fixedTexts(scopes),
  );
  const records =
    list?.pages.flatMap(({ document, records: found }) =>
      found.map((root) => ({ root, page: scopes.find((scope) => scope.root === document)?.page ?? scopes[0].page })),
    ) ?? [];
  // A product's page may have more text in its reviews than elsewhere, but it also has a price or labelled values of its own.
  const ownValues = slots.filter((slot) =>
    slot
      .flat()
      .every(
        ({ label, value, target }) =>
          (label || (isPrice(value) && scopes.length > 1)) && !records.some(({ root }) => contains(root, target.node)),
      ),
  );
  const least = ownValues.length > 1 ? 0.85 : records.length >= 8 * scopes.length ? 0.15 : 0.4;
  const each = list && list.share >= least ? selectorForRecords(list.pages) : null;
  const sampled = spread(records, MOST_RECORDS);
  const recordFields = each ? fieldsFor(findSlots(sampled), sampled) : {};
  if (each && Object.keys(recordFields).length > 0) return { each, fields: recordFields };
  const fields = fieldsFor(slots, scopes);
  return Object.keys(fields).length > 0 ? { fields } : null;
}

/** The schema, or null if nothing varies, and the pages whose template it describes. */
export function learnFromPages(given: Page[]): { schema: SchemaJson | null; pages: Page[] } {
  const alike = commonestTemplate(given);
  const responses = alike.filter(({ json }) => json);
  if (responses.length * 2 >= alike.length)
    return { schema: learnJson(spread(responses, MOST_PAGES).map(({ json }) => json as JsonNode)), pages: responses };
  const pages = alike.filter(({ json }) => !json);
  const compared = spread(pages, MOST_PAGES);
  const shown = learnMarkup(compared);
  const count = (schema: SchemaJson | null): number => Object.keys(schema?.fields ?? {}).length;
  // A page that scripts draw shows its heading at most.
  const inScripts = count(shown) <= 1 ? learnJson(compared.map(({ document }) => document)) : null;
  return { schema: count(inScripts) > count(shown) ? inScripts : shown, pages };
}
