// Chooses a field's rule: the cheapest candidate that gives the example value on every example page.
import type { AnyNode, ParentNode } from '../dom.ts';
import { textNodes } from '../dom.ts';
import type { PageContext } from '../schema/page-context.ts';
import { compileFinder, compileRule, type Finder, isEmpty, type RuleJson } from '../schema/rule.ts';
import { type Candidate, candidatesFor, contains, sharedPatterns } from './candidates.ts';
import { placeCosts } from './main-place.ts';
import { LONGEST_COUNTED } from './selectors.ts';
import { looseKey, type Target } from './targets.ts';

/** A page, or one record on a list page. */
export interface Scope {
  root: ParentNode;
  page: PageContext;
}

export interface Sample extends Scope {
  /** Empty where the field is known to be absent. */
  values: string[];
  /** Where the first value stands. */
  targets: Target[];
}

export interface FieldTask {
  name: string;
  isList: boolean;
  samples: Sample[];
  /** Pages without values. A rule that finds nothing on them costs more. */
  others: Scope[];
  /** The values of the other fields, which are no labels however they stand. */
  notLabels?: Set<string>;
}

interface Trial extends Candidate {
  right: Sample[];
  /** The samples where it gives some other value, which no fallback can mend. */
  wrong: number;
}

const MOST_TRIALS = 1500;
const SAMPLES_SEARCHED = 3;
const MOST_FALLBACKS = 3;
const COSTS = { position: 2, pattern: 1.8, firstOfSeveral: 0.9, unfilled: 4, nameMatch: -0.7 };

/** Candidates share selectors, and a selector is the dear part of a rule. */
function cachingFinders(): (rule: RuleJson) => Finder {
  const finders = new Map<string, Finder>();
  return (rule) => {
    const key = `${rule.label}\n${rule.css}`;
    const known = finders.get(key);
    if (known) return known;
    const [find, found] = [compileFinder(rule), new Map<ParentNode, AnyNode[]>()];
    const finder: Finder = (root) => found.get(root) ?? found.set(root, find(root)).get(root) ?? [];
    finders.set(key, finder);
    return finder;
  };
}

function mentions({ label = '', css = '' }: RuleJson, name: string): boolean {
  const words =
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? [];
  const isHeading = /^(title|name|headline)$/i.test(name) && /\bh1[^ ]*$/.test(css);
  return isHeading || words.some((word) => `${label} ${css}`.toLowerCase().includes(word));
}

function candidatesOf({ name, isList, notLabels, samples }: FieldTask): Candidate[] {
  const cheapest = new Map<string, Candidate>();
  for (const { root, targets, values } of samples.filter((sample) => sample.targets.length > 0).slice(0, SAMPLES_SEARCHED)) {
    const texts = textNodes(root);
    const ofPlace = placeCosts(targets, texts);
    const candidates = targets.flatMap((target, i) =>
      candidatesFor(target, values[0], root, texts).map(({ rule, cost }) => ({ rule, cost: cost + ofPlace[i] })),
    );
    for (const { rule, cost } of candidates) {
      if (rule.label && notLabels?.has(rule.label)) continue;
      const candidate = { rule: isList ? { ...rule, list: true } : rule, cost: cost + (mentions(rule, name) ? COSTS.nameMatch : 0) };
      const key = JSON.stringify(rule);
      if (candidate.cost < (cheapest.get(key)?.cost ?? Number.POSITIVE_INFINITY)) cheapest.set(key, candidate);
    }
  }
  return [...cheapest.values()].sort((a, b) => a.cost - b.cost);
}

/** A list example may name only the first few of its items. */
function agrees(found: unknown, values: string[]): boolean {
  const keys = isEmpty(found) ? [] : [found].flat().map((value) => looseKey(String(value)));
  return values.length === 0 ? keys.length === 0 : values.every((value, i) => looseKey(value) === keys[i]);
}

class Search {
  private readonly finderOf = cachingFinders();
  private readonly patterns: string[];

  constructor(private readonly task: FieldTask) {
    this.patterns = sharedPatterns(task.samples.flatMap(({ values }) => values));
  }

  /** The rule that is right on most samples, and the cheapest of those. */
  best(trials: number): Trial | null {
    const wanted = this.task.samples;
    let best: Trial | null = null;
    const merit = (trial: Trial): number => trial.right.length - trial.wrong / 2;
    for (const candidate of candidatesOf(this.task).slice(0, trials)) {
      if (best?.right.length === wanted.length && candidate.cost >= best.cost) break;
      for (const trial of [candidate, ...this.narrowed(candidate, wanted)].map((variant) => this.attempt(variant, wanted))) {
        if (trial.right.length === 0) continue;
        if (!best || merit(trial) > merit(best) || (merit(trial) === merit(best) && trial.cost < best.cost)) best = trial;
      }
    }
    return best;
  }

  /** The same rule with a way to pick the target from its matches: a pattern, or its place from the start or the end. */
  private narrowed({ rule, cost }: Candidate, samples: Sample[]): Candidate[] {
    const sample = samples.find(({ targets }) => targets.length > 0);
    if (!sample || this.task.isList) return [];
    const nodes = this.finderOf(rule)(sample.root);
    const at = nodes.findIndex((node) => sample.targets.some((target) => contains(node, target.node)));
    if (at < 0 || nodes.length === 1) return [];
    const filtered = rule.regex ? [] : this.patterns.map((regex) => ({ rule: { ...rule, regex }, cost: cost + COSTS.pattern }));
    if (at === 0) return filtered;
    const counted = [
      { rule: { ...rule, nth: at + 1 }, cost: cost + COSTS.position + 0.3 * at },
      { rule: { ...rule, nth: at - nodes.length }, cost: cost + COSTS.position + 0.4 + 0.3 * (nodes.length - at) },
    ];
    return [...filtered, ...counted.filter(({ rule: { nth } }) => Math.abs(nth) <= LONGEST_COUNTED)];
  }

  private attempt({ rule, cost }: Candidate, samples: Sample[]): Trial {
    const read = compileRule(rule, this.finderOf);
    // Most candidates are wrong everywhere, and the samples that they came from show it.
    const sources = samples.filter(({ targets }) => targets.length > 0).slice(0, SAMPLES_SEARCHED);
    if (!sources.some(({ root, page, values }) => agrees(read(root, page), values))) return { rule, cost, right: [], wrong: 0 };
    const found = samples.map(({ root, page }) => read(root, page));
    const right = samples.filter(({ values }, i) => agrees(found[i], values));
    const wrong = samples.filter((sample, i) => !right.includes(sample) && !isEmpty(found[i])).length;

    const { others, isList } = this.task;
    const readAll = compileRule({ ...rule, nth: undefined, list: true }, this.finderOf);
    const matches = Math.max(...right.map(({ root, page }) => new Set(readAll(root, page) as unknown[]).size));
    const surplus = isList
      ? Math.max(0, ...right.map(({ values, root }) => this.finderOf(rule)(root).length - values.length))
      : matches - 1;
    const doubt = surplus > 0 ? (rule.label && !isList ? 0.2 : COSTS.firstOfSeveral + 0.4 * Math.log2(surplus)) : 0;
    const unfilled = others.filter(({ root, page }) => isEmpty(read(root, page))).length / Math.max(1, others.length);
    return { rule, cost: cost + doubt + COSTS.unfilled * unfilled, right, wrong };
  }
}

/**
 * Null unless a rule is right on at least the share `least` of the samples. Where no one rule fits them all, as when a sale has a
 * layout of its own, further rules follow under `or`.
 */
export function induceRule(task: FieldTask, { least = 0, fallbacks = MOST_FALLBACKS, trials = MOST_TRIALS } = {}): RuleJson | null {
  const best = new Search(task).best(trials);
  if (!best || best.right.length < least * task.samples.length) return null;
  const read = compileRule(best.rule);
  const left = task.samples.filter(({ root, page }) => isEmpty(read(root, page)));
  const isPartial = left.some(({ values }) => values.length > 0);
  const or = isPartial && fallbacks > 0 ? induceRule({ ...task, samples: left }, { fallbacks: fallbacks - 1 }) : null;
  return or ? { ...best.rule, or: shortened(or) } : best.rule;
}

/** A rule that is only a selector or a path is written as one. */
export function shortened(rule: RuleJson): RuleJson | string {
  return (Object.keys(rule).length === 1 ? (rule.css ?? rule.json) : undefined) ?? rule;
}
