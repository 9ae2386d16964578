// The screen, its filters and the open page live in the address, so that Back works and any view can be bookmarked.
import { Shared, useShared } from './shared.ts';

export type Params = Record<string, string | number | undefined>;

export interface Route {
  screen: string;
  params: Record<string, string | undefined>;
}

function readRoute(): Route {
  const [, screen, query] = /^#?\/?(\w*)\??(.*)$/s.exec(location.hash) ?? [];
  return { screen: screen || 'overview', params: Object.fromEntries(new URLSearchParams(query)) };
}

const route = new Shared(readRoute());
addEventListener('hashchange', () => route.set(readRoute()));

export const useRoute = (): Route => useShared(route);

export function withQuery(path: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value === undefined || value === '' ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const linkTo = (screen: string, params?: Params): string => withQuery(`#/${screen}`, params);

/** This screen, with some parameters changed. */
export const linkWith = (changes: Params): string => linkTo(route.value.screen, { ...route.value.params, ...changes });

export const linkToPage = (url: string, more?: Params): string =>
  linkWith({ page: url, version: undefined, section: undefined, links: undefined, ...more });

export function go(link: string): void {
  location.hash = link;
}

/** Changes the address without a step in the history, as typing in a filter should. */
export function amend(changes: Params): void {
  history.replaceState(history.state, '', linkWith(changes));
  route.set(readRoute());
}
