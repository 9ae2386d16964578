/** All matches of a global pattern that never matches nothing. `matchAll` copies its pattern, which for a long one costs more than the search. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Drops what lies between the first `most` and the last. */
export function atEitherEnd<Match>(matches: Match[], most: number): Match[] {
  return matches.toSpliced(most, matches.length - 2 * most);
}

export type Respelling = [pattern: RegExp, replacement: string];

export function respell(text: string, respellings: Respelling[]): string {
  return respellings.reduce((sofar, [pattern, replacement]) => sofar.replace(pattern, replacement), text);
}
