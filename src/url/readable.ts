/// <reference path="./punycode.d.ts" />
// URLs as people read them. The dashboard's page uses this too, and a browser has no `domainToUnicode`.
import punycode from 'punycode.js';

const ESCAPED_CHARACTER = /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;
/** What is invisible, or turns the text around it, stays escaped. */
const UNSEEN = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/u;

function decodedBy(decode: (text: string) => string): (written: string) => string {
  return (written) => {
    try {
      const text = decode(written);
      return UNSEEN.test(text) ? written : text;
    } catch {
      // It is in another encoding, or in none.
      return written;
    }
  };
}

/** `https://xn--bcher-kva.de/caf%C3%A9` as `https://bücher.de/café`. It is still the same URL, since escapes of ASCII stay. */
export function readableUrl(url: string): string {
  return url
    .replace(/(?<=^https?:\/\/)[^/:?#]*xn--[^/:?#]*/, decodedBy(punycode.toUnicode))
    .replace(ESCAPED_CHARACTER, decodedBy(decodeURIComponent));
}
