// A web server's listing of a folder says next to nothing, so its yield would pass for a trap's. But it lists only what is on a disk.

/** The servers that list folders have all taken their title from one of two. */
const TITLE = /^(?:Index of|Directory listing for) \//;
/** The column and the direction to sort by. */
const ORDER = /\?C=[A-Z][;&]O=[AD]$/;
const NUMBER = /^\d+$/;

/** A symbolic link to a folder above makes a disk endless. A number may come twice without one, as in `/2024/01/01/`. */
function mayLoop(folder: string): boolean {
  const names = folder.split('/').filter((name) => name !== '');
  return names.some((name) => names.filter((other) => other === name).length > (NUMBER.test(name) ? 2 : 1));
}

/** The path of the folder that a page lists, or null if it is no listing. */
export function listedFolder(key: string, title: string | null): string | null {
  if (title === null || !TITLE.test(title)) return null;
  const folder = key.replace(ORDER, '');
  return folder.endsWith('/') && !folder.includes('?') ? folder : null;
}

/** The page lists a folder of a tree that has an end. */
export function isFiniteListing(key: string, title: string | null): boolean {
  const folder = listedFolder(key, title);
  return folder !== null && !mayLoop(folder);
}

export const isReordered = (key: string, folder: string): boolean => key !== folder && key.replace(ORDER, '') === folder;
