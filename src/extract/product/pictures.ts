// All the pictures of a product, each once.
import { NO_NODE, type Node } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import { type Layout, leadsAway } from './layout.ts';

const MOST_PICTURES = 100;
const MOST_IMAGES = 500;
/** A gallery has next to no text. */
const LONGEST_GALLERY = 300;
const SMALLEST_PICTURE = 32;
/** The largest first. */
const SOURCES = ['data-large_image', 'data-zoom-image', 'data-zoom', 'data-old-hires', 'data-src', 'data-lazy-src', 'data-original', 'src'];
const NO_PICTURE =
  /^\s*data:|\.(svg|gif)\b|[{}]|(?<![a-z])(logo|icon|sprite|badge|placeholder|spinner|loader|blank|overlay|play-?button|stars?)s?(?![a-z])/i;
const SIZE_PARAMETER = /^(w|h|width|height|imwidth|wid|hei|size|sw|sh|sm|v|q|qlt|quality|format|fmt|fm|fit|crop|dpr|auto|odn\w+)$/i;
const EXTENSION = /\.(jpe?g|png|webp|avif)$/i;
const SIZE_WORD = 'thumb(?:nail)?s?|mini|small|middle|medium|big|large|huge|zoom|grande|compact|scaled';
const SIZE_IN_NAME = new RegExp(String.raw`(?:[-_]\d*x\d+|_\d+x|[-_,](?:${SIZE_WORD})|\._[\w,]+_|s-l\d+)(?:@\dx)?$`, 'i');
const SIZE_AS_FOLDER = new RegExp(String.raw`^(?:\d+x\d*|\d+w|${SIZE_WORD}|\w+_default)$`, 'i');

/** The same for one picture in any size, and from any host or cache. */
function pictureKey(address: string): string {
  const url = URL.parse(address, 'https://localhost');
  if (!url) return address;
  // Next.js and others resize a picture whose own address is a parameter.
  const inner = url.searchParams.get('url');
  if (inner) return pictureKey(inner);
  const isFile = EXTENSION.test(url.pathname);
  const query = isFile ? [] : [...url.searchParams].filter(([name]) => !SIZE_PARAMETER.test(name));
  const folders = url.pathname.replace(EXTENSION, '').split('/');
  const name = folders.pop()?.replace(SIZE_IN_NAME, '');
  const telling = folders.filter((folder, i) => !SIZE_AS_FOLDER.test(folder) && folders[i - 1] !== 'cache');
  return `${telling.slice(-3)}/${name}?${query}`;
}

export function distinctPictures(addresses: string[]): string[] {
  const byKey = new Map<string, string>();
  for (const address of new Set(addresses)) {
    const key = pictureKey(address);
    if (!byKey.has(key) && byKey.size < MOST_PICTURES) byKey.set(key, address);
  }
  return [...byKey.values()];
}

/** The pictures that stand together with `main`. A thumbnail gives way to the picture that it links to. */
export function galleryAround(layout: Layout, main: string, resolve: (link: string) => string): string[] {
  const { document } = layout;
  const linkAround = (image: Node): Node => document.closest(image, (element) => document.tag[element] === Tag.a);
  function addressesOf(image: Node): string[] {
    const link = linkAround(image);
    const href = link === NO_NODE ? '' : (document.attribute(link, 'href') ?? '');
    if (link !== NO_NODE && leadsAway(document, link)) return [];
    const written = [/\.(jpe?g|png|webp|avif)\b/i.test(href) ? href : '', ...SOURCES.map((name) => document.attribute(image, name) ?? '')];
    return written
      .filter((address) => address.trim() && !NO_PICTURE.test(address.split('/').slice(-2).join('/')) && !address.startsWith('data:'))
      .map(resolve);
  }
  const key = pictureKey(main);
  const images = document.all(Tag.img).slice(0, MOST_IMAGES);
  const shown = images.find((image) => addressesOf(image).some((address) => pictureKey(address) === key));
  if (shown === undefined) return [];
  const gallery = layout.ownAncestors(shown, 12).findLast((element) => document.lengthOf(element) < LONGEST_GALLERY);
  const isLarge = (image: Node): boolean => !(Number.parseInt(document.attribute(image, 'width') ?? '', 10) < SMALLEST_PICTURE);
  return images
    .filter((image) => gallery !== undefined && document.holds(gallery, image) && isLarge(image))
    .flatMap((image) => addressesOf(image).slice(0, 1));
}
