// Superscripts and subscripts as plain text: 2³², H₂O, and x^(k+1) where Unicode has no such characters.

function alphabet(plain: string, shifted: string): Map<string, string> {
  return new Map([...plain].map((char, i) => [char, shifted[i]]));
}

const RAISED = alphabet('0123456789+-−–=()ni', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ');
const LOWERED = alphabet('0123456789+-−–=()ijkmnx', '₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ᵢⱼₖₘₙₓ');
/** These read the same on the line: marks such as ® and †, a bracketed reference, and the ending of an ordinal. */
const NEEDS_NO_SHIFT = /^(?:[^\p{L}\p{N}+−-]+|\[.*\]|st|nd|rd|th|er|re|ère|ème|nde?)$/u;

function shift(text: string, letters: Map<string, string>, sign: string): string {
  const chars = [...text];
  const isWord = /\p{L}{2}/u.test(text);
  return !isWord && chars.every((char) => letters.has(char)) ? chars.map((char) => letters.get(char)).join('') : `${sign}(${text})`;
}

export function superscript(written: string): string {
  const text = written.trim();
  if (text === 'TM') return '™';
  return text === '' || NEEDS_NO_SHIFT.test(text) ? text : shift(text, RAISED, '^');
}

export function subscript(written: string): string {
  const text = written.trim();
  return /[\p{L}\p{N}+−-]/u.test(text) ? shift(text, LOWERED, '_') : text;
}
