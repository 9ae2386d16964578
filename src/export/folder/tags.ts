// The start tags of a page, with where each part lies in the text. No tree is built, so depth costs nothing.
import { requireLazily } from '../../base/built.ts';

const { Tokenizer } = requireLazily('htmlparser2') as typeof import('htmlparser2');

export interface Attribute {
  name: string;
  /** With character references decoded. */
  value: string;
  start: number;
  end: number;
}

export interface Tag {
  name: string;
  attributes: Attribute[];
  start: number;
  end: number;
  /** Where the text that directly follows the tag ends. */
  textEnd: number;
}

export function tagsOf(html: string): Tag[] {
  const tags: Tag[] = [];
  let tag: Tag = { name: '', attributes: [], start: 0, end: 0, textEnd: 0 };
  let attribute: Attribute = { name: '', value: '', start: 0, end: 0 };
  const ignore = (): void => {};
  const endTag = (last: number): void => {
    tag.end = tag.textEnd = last + 1;
    tags.push(tag);
  };
  const tokenizer = new Tokenizer(
    { decodeEntities: true, recognizeSelfClosing: true },
    {
      onopentagname(start, end) {
        tag = { name: html.slice(start, end).toLowerCase(), attributes: [], start: start - 1, end, textEnd: end };
      },
      onattribname(start, end) {
        attribute = { name: html.slice(start, end).toLowerCase(), value: '', start, end };
      },
      onattribdata(start, end) {
        attribute.value += html.slice(start, end);
      },
      onattribentity(code) {
        attribute.value += String.fromCodePoint(code);
      },
      onattribend(_, end) {
        attribute.end = Math.max(attribute.end, end);
        tag.attributes.push(attribute);
      },
      ontext(start, end) {
        if (start === tag.textEnd) tag.textEnd = end;
      },
      onopentagend: endTag,
      onselfclosingtag: endTag,
      ontextentity: ignore,
      onclosetag: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return tags;
}
