// A web server's listing of a folder says next to nothing, so its yield would pass for a trap's. But it lists only what is on a disk.
// A listing is known by its server's own wording: an endless tree of made-up names has just the same structure.
import type { Link } from '../../../url/parse.ts';

/** As Apache and nginx write it, and Python, Tomcat, rclone, Jetty, and Node's `serve-index` and `serve`. */
const TITLE = /^(?:Index of \/|Directory listing (?:for|of) \[?\/|Directory: \/|listing directory \/|Files within .*\/$)/i;
/** As IIS and webfs write it: the server's name, and then the path. */
const TITLE_WITH_HOST = /^([\w.-]+)(?::\d+| - )\/(?:.*\/)?$/;
/** Caddy's title is just the folder's name, but no other page offers this order. */
const CADDY_ORDER = '&sort=namedirfirst';
/** The column and the direction to sort by, and how many entries to show in which layout. */
const ORDER = /\?(?:C=[A-Z][;&]O=[AD]|(?:(?:layout|limit|order|sort)=\w+&?)+)$/;
const NUMBER = /^\d+$/;

interface Page {
  title: string | null;
  links: Link[];
}

function isListing(origin: string, path: string, { title, links }: Page): boolean {
  if (title === null) return false;
  if (TITLE.test(title)) return true;
  if (!path.endsWith('/')) return false;
  const host = TITLE_WITH_HOST.exec(title)?.[1];
  return host === undefined ? links.some(({ key }) => key.endsWith(CADDY_ORDER)) : origin.includes(`//${host}`);
}

/** The path of the folder that a page lists, with a slash at its end, or null if it is no listing. */
export function listedFolder({ origin, key }: Link, page: Page): string | null {
  const path = key.replace(ORDER, '');
  if (path.includes('?') || !isListing(origin, path, page)) return null;
  return path.replace(/\/?(?:\/index\.html?)?$/, '/');
}

/** A symbolic link to a folder above makes a disk endless. A number may come twice without one, as in `/2024/01/01/`. */
function mayLoop(folder: string): boolean {
  const names = folder.split('/').filter((name) => name !== '');
  return names.some((name) => names.filter((other) => other === name).length > (NUMBER.test(name) ? 2 : 1));
}

/** These links of a listing go only down or up a tree that has an end. */
export function staysInTree(folder: string, links: Link[]): boolean {
  return !mayLoop(folder) && links.every(({ key }) => key.startsWith(folder) || folder.startsWith(key));
}

export const isReordered = (key: string, folder: string): boolean => key !== folder && key.replace(ORDER, '') === folder;
