export type JsonObject = Record<string, unknown>;

const STRING_OR_COMMENT = /"(?:[^"\\]|\\[\s\S]?)*(?:"|$)|(?<!:)\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|<!--[^{["]{0,300}?-->/g;
const STRING_OR_LAST_COMMA = /"(?:[^"\\]|\\[\s\S]?)*(?:"|$)|,(?=\s*[}\]])/g;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Turns comments and trailing commas into spaces, so that what remains keeps its lines and columns. */
export function withoutComments(json: string): string {
  const blank = (token: string): string => (token.startsWith('"') ? token : token.replace(/[^\n]/g, ' '));
  return json.replace(STRING_OR_COMMENT, blank).replace(STRING_OR_LAST_COMMA, blank);
}
