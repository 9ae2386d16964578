import { byUrl, type DuplicateGroup } from './findings.ts';
import { Mark, type Site } from './site.ts';

/** Each first original, and then its copies. `originals` maps each duplicate to the page that it repeats, which may be a duplicate too. */
function familiesOf(originals: Map<string, string>): string[][] {
  const families = new Map<string, string[]>();
  for (const copy of [...originals.keys()].sort()) {
    const visited = new Set<string>();
    let url = copy;
    for (let next = originals.get(url); next && !visited.has(url) && !families.has(url); next = originals.get(url)) {
      visited.add(url);
      url = next;
    }
    const family = families.get(url) ?? [url];
    families.set(url, family);
    if (copy !== url) family.push(copy);
  }
  return [...families.values()];
}

/** Where nothing leads to an original any more, its first copy heads the rest. */
export function duplicatesOf(site: Site): DuplicateGroup[] {
  const families = familiesOf(site.survey.originals);
  const urls = families.flat();
  const ids = site.table.numbersOf(urls);
  const present = new Set(urls.filter((_, i) => site.is(ids[i], Mark.reached) && !site.survey.failures.has(ids[i])));
  const groups = families.map((family) => family.filter((url) => present.has(url))).filter((family) => family.length > 1);
  return groups.map(([url, ...copies]) => ({ url, copies })).sort(byUrl);
}
