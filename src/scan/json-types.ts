export const isJsonType = (mediaType: string | null): boolean => /[/+](?:x-)?json$/.test(mediaType ?? '');

/** Servers also send JSON under these types, most often because nobody set one. */
export function mayBeJson(mediaType: string | null): boolean {
  return isJsonType(mediaType) || /^text\/(?:plain|html)$|javascript$/.test(mediaType ?? '');
}
