// Lists of words in many languages make long regular expressions. In these templates a line break and its indent count for nothing.

export function longSource({ raw }: TemplateStringsArray): string {
  return raw[0].replace(/\n */g, '');
}

export function longPattern(flags = ''): (template: TemplateStringsArray) => RegExp {
  return (template) => new RegExp(longSource(template), flags);
}
