// A page as a sequence of values, each with a path that is the same on every page of one template.
import {
  type AnyNode,
  BLOCKS,
  type Element,
  isTag,
  isText,
  nameSet,
  neighbourOf,
  type ParentNode,
  parentElement,
  textOf,
  UNSEEN,
} from '../dom.ts';
import { meaningfulClasses } from './selectors.ts';
import type { Target } from './targets.ts';

const FURNITURE_TAGS = nameSet('nav footer aside select button noscript');
const FURNITURE_NAMES = /(^|[\s_-])(nav|navbar|navigation|menu|breadcrumbs?|footer|sidebar|pagination|pager|related|cookies?|share)($|\s)/i;

/** An id names a part of the template unless it is numbered, or a neighbour's starts the same way. */
function hasOwnId(element: Element): boolean {
  const { id = '' } = element.attribs;
  const neighbours = [neighbourOf(element, 'prev'), neighbourOf(element, 'next')];
  const isTwin = (other: Element | null): boolean =>
    other?.name === element.name &&
    Boolean(other.attribs.id) &&
    (other.attribs.id.startsWith(id.slice(0, 3)) || (element.attribs.class ?? 0) === other.attribs.class);
  return /^[a-z_-]+$/i.test(id) && !/^h\d$/.test(element.name) && !neighbours.some(isTwin);
}

/** The id, or the tag and the first class. Later classes tend to tell one record from the next. */
export function kindOf(element: Element): string {
  if (/^(html|body)$/.test(element.name)) return element.name;
  if (hasOwnId(element)) return `#${element.attribs.id}`;
  const [name] = meaningfulClasses(element);
  return name ? `${element.name}.${name}` : element.name;
}

const paths = new WeakMap<Element, string>();

export function pathOf(element: Element): string {
  const parent = parentElement(element);
  const path = paths.get(element) ?? `${parent ? pathOf(parent) : ''}>${kindOf(element).slice(0, 40)}`;
  paths.set(element, path);
  return path;
}

const furniture = new WeakMap<Element, boolean>();

/** Whether a node is in a menu, a footer or the like. */
export function isFurniture(node: AnyNode): boolean {
  const element = isTag(node) ? node : parentElement(node);
  if (!element || /^(main|article|body)$/.test(element.name)) return false;
  const { name, attribs, parent } = element;
  const isMarked = (): boolean =>
    (FURNITURE_TAGS.has(name) && parentElement(element)?.name !== 'article') || FURNITURE_NAMES.test(`${attribs.class} ${attribs.id}`);
  const answer = furniture.get(element) ?? (isMarked() || (parent !== null && isFurniture(parent)));
  furniture.set(element, answer);
  return answer;
}

const saysSomething = (node: AnyNode): boolean => /[\p{L}\p{N}]/u.test(textOf(node));

/** A sentence with emphasis in it is one value. "<b>Label:</b> value", lines parted by `br`, and named parts are several. */
function isOneValue(element: Element): boolean {
  const parts = element.children.filter((child) => isTag(child) && !UNSEEN.has(child.name)) as Element[];
  const own = element.children.filter((child) => isText(child) && saysSomething(child));
  if (own.length === 0 || parts.some(({ name }) => name === 'br' || BLOCKS.has(name))) return false;
  if (parts.length === 0 || own.reduce((sum, text) => sum + textOf(text).length, 0) > 80) return true;
  return (
    !/[:：]/.test(textOf(element)) && !parts.some((part) => meaningfulClasses(part).length > 0 || part.name === 'time' || part.name === 'a')
  );
}

/** The texts and pictures below `root`, in order. */
export function unitsOf(root: ParentNode, units: Target[] = []): Target[] {
  for (const child of root.children) {
    if (isText(child) && saysSomething(child)) units.push({ node: child });
    if (!isTag(child) || UNSEEN.has(child.name)) continue;
    if (child.name === 'img') units.push({ node: child, attr: 'data-src' in child.attribs ? 'data-src' : 'src', isLink: true });
    else if (!isOneValue(child)) unitsOf(child, units);
    else units.push({ node: child.children.length === 1 ? child.children[0] : child });
  }
  return units;
}

/** From 0 for two sets of paths with nothing in common to 1 for equal ones. */
export function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((path) => b.has(path)).length;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}
