// A Word file as HTML. Mammoth's is not sanitised, which does no harm: it is read back like any crawled page.
import { DomUtils, parseDocument } from 'htmlparser2';
import JSZip from 'jszip';
import mammoth from 'mammoth';
import { type Conversion, property, statedTitle, unread } from './conversion.ts';

/** Beside Mammoth's own, which knows headings, lists and notes. */
const STYLES = [
  "p[style-name='Title'] => h1.title:fresh",
  ...['Quote', 'Intense Quote', 'Block Text'].map((name) => `p[style-name='${name}'] => blockquote > p:fresh`),
  ...['Code', 'Source Code', 'HTML Preformatted', 'Preformatted Text'].map((name) => `p[style-name='${name}'] => pre:separator('\\n')`),
  ...['Verbatim Char', 'HTML Code', 'Source Text'].map((name) => `r[style-name='${name}'] => code`),
];

/** An encrypted file is no ZIP, but a compound file with a stream of this name. */
const ENCRYPTED_STREAM = Buffer.from('EncryptedPackage', 'utf16le');

const textOf = (html: string): string => DomUtils.textContent(parseDocument(html));

async function propertiesOf(zip: JSZip): Promise<(name: string) => string | null> {
  const xml = parseDocument((await zip.file('docProps/core.xml')?.async('string')) ?? '', { xmlMode: true });
  return (name) => property(DomUtils.textContent(DomUtils.getElementsByTagName((tag) => tag.endsWith(`:${name}`), xml)));
}

export async function convertDocx(body: Buffer): Promise<Conversion> {
  if (body.toString('latin1', 0, 2) !== 'PK') return unread(body.includes(ENCRYPTED_STREAM) ? 'encrypted' : 'damaged');
  const zip = await JSZip.loadAsync(body).catch(() => null);
  if (!zip) return unread('cut');
  const stated = await propertiesOf(zip);
  const { value: html, messages } = await mammoth.convertToHtml(
    { buffer: body },
    { styleMap: STYLES, includeEmbeddedStyleMap: false, convertImage: mammoth.images.imgElement(async () => ({ src: '' })) },
  );
  const heading = (pattern: RegExp): string | null => property(textOf(pattern.exec(html)?.[1] ?? ''));
  const meta = {
    // The title among the properties often stays behind from the file that this one was copied from.
    headline: heading(/<h1 class="title">(.*?)<\/h1>/s) ?? statedTitle(stated('title')) ?? heading(/<h\d>(.*?)<\/h\d>/s),
    author: stated('creator'),
    date: /^\d{4}-\d\d-\d\d/.exec(stated('created') ?? '')?.[0] ?? null,
    language: stated('language'),
    description: stated('description') ?? stated('subject'),
  };
  if (html.includes('<img') && textOf(html).trim() === '') return unread('scan', meta);
  const lacksFormulas = messages.some(({ message }) => message.includes('oMath'));
  return { html, meta, fault: lacksFormulas ? 'partial' : null };
}
