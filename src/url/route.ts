// Some apps keep the name of a view after `#/` or `#!`. Where pages are rendered, such a route is part of a page's URL and of its key.
// No server is ever sent one.

const ROUTE = /#[/!][^#]*/y;
const HOME = /^#!?\/?\??$/;
/** How docsify, and others after it, name a heading within a view. */
const HEADING = /\?id=([^&]*)$/;

/** The route in a URL, an href or a fragment, spelt as a browser would. Empty if there is none, and for an app's first view. */
export function routeIn(address: string): string {
  ROUTE.lastIndex = address.indexOf('#');
  const written = address.includes('#') ? ROUTE.exec(address)?.[0] : undefined;
  if (written === undefined) return '';
  const { hash } = new URL(written, 'http://page.invalid/');
  return HOME.test(hash) ? '' : hash;
}

export function hasRoute(address: string): boolean {
  return routeIn(address) !== '';
}

/** What the server is asked for. */
export function withoutRoute(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? url : url.slice(0, hash);
}

/** A route's view, and what may be the id of an element in it. */
export function splitHeading(route: string): { view: string; heading: string } {
  return { view: routeIn(route.replace(HEADING, '')), heading: HEADING.exec(route)?.[1] ?? '' };
}
