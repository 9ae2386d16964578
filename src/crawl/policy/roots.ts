import type { RootRule } from '../../store/batch.ts';
import { NameMap } from '../../url/name-map.ts';
import { type Root, Scope, type ScopeMode } from '../../url/scope.ts';

/** How far a root's host is trusted: the user may have named it, and may have done so with http. */
export const Trust = { none: 0, named: 1, namedWithHttp: 2 };

export function trustOf({ named, http }: RootRule): number {
  if (named === undefined) return Trust.none;
  return http ? Trust.namedWithHttp : Trust.named;
}

export const nameOf = ({ site }: Root): string => site.replace(/:\d+$/, '');

/** What the seeds have added to a crawl's rules. The order in which roots come does not matter, nor whether one comes again. */
export class Roots {
  readonly scope: Scope;
  /** The hosts of the roots, each with its `Trust`. */
  readonly hosts = new NameMap<number>();
  hasHttpSeed = false;

  constructor(mode: ScopeMode) {
    this.scope = new Scope(mode);
  }

  add(rule: RootRule): void {
    const trust = trustOf(rule);
    this.scope.add(rule.root);
    this.hosts.merge(rule.named ?? nameOf(rule.root), trust, Math.max);
    this.hasHttpSeed ||= trust === Trust.namedWithHttp;
  }
}
