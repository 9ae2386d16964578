// What an element says of its own purpose, by its tag, role, class and id.
import { RecentMap } from '../../base/recent-map.ts';
import type { Element } from '../dom.ts';

/** For each hint: tags in angle brackets, and words as they appear in a class, an id, a role or an itemprop. */
const VOCABULARY = {
  navigation: '<nav> nav navbar navigation menu menubar submenu megamenu subnav topnav sidenav dropdown skip navheader navfooter docnav',
  trail: 'breadcrumb breadcrumbs crumbs pagination pager paging prev previous next',
  contents: 'toc toctree',
  header: '<header> header masthead topbar head',
  footer: '<footer> footer contentinfo copyright colophon foot',
  sidebar: '<aside> aside sidebar complementary rail side sphinxsidebar',
  widget: 'widget widgets module',
  advert: 'ad ads advert advertisement advertising adsbygoogle sponsor sponsored promo promotion banner dfp outbrain taboola',
  sharing: 'share sharing sharedaddy social socials follow facebook twitter whatsapp print like likes vote votes reactions',
  related: 'related relatedposts recommended recommendations recommend popular trending recent latest similar upsell recirc also more',
  comments: 'comment comments commentlist disqus respond replies reply',
  signup: 'newsletter subscribe subscription signup login signin register cta optin',
  overlay: '<dialog> dialog alertdialog modal popup popover overlay drawer offcanvas tooltip lightbox flyout cart minicart',
  consent: 'cookie cookies consent gdpr onetrust privacy',
  byline: '<time> <address> byline author authors bio meta metadata date dateline timestamp time published updated posted',
  tags: 'tags tag categories category cat topics keywords labels badge badges',
  caption: '<figcaption> caption credit credits',
  media: '<figure> <video> <audio> figure gallery slideshow carousel slider swiper slick video player photo image img media',
  control: '<button> <label> button btn buttons toolbar actions controls tools tablist toggle feedback edit',
  filter: 'filter filters facet facets sort sorting refinement refinements search swatch swatches',
  form: '<form> <fieldset> form',
  profile: 'signature user userinfo profile avatar stats',
  review: 'review reviews rating ratings testimonial testimonials',
  card: 'card cards tile teaser item excerpt grid listing results',
  product: 'product products price',
  summary: 'description summary intro lead standfirst subtitle dek abstract hero faq accordion details',
  title: 'title headline heading name',
  quote: '<blockquote> quote tweet embed',
  post: '<article> article post entry story message answer question',
  body: 'content body text prose richtext rte markdown articlebody',
  main: '<main> main',
  hidden: 'hidden hide invisible',
  mobile: 'mobile',
  noscript: '<noscript>',
};

export type Hint = keyof typeof VOCABULARY;
export type Hints = readonly Hint[];
export const HINTS = Object.keys(VOCABULARY) as Hints;

/** What surrounds the content. */
export const FURNITURE: Hints = [
  'navigation',
  'trail',
  'footer',
  'sidebar',
  'advert',
  'sharing',
  'related',
  'signup',
  'overlay',
  'consent',
  'filter',
];
/** What stands amid the content and may not be part of it. */
export const ASIDES: Hints = ['byline', 'tags', 'caption', 'control', 'profile', 'hidden', 'form', 'widget', 'comments', 'review'];

const NONE: Hints = [];
const HINT_OF_WORD = new Map(HINTS.flatMap((hint) => VOCABULARY[hint].split(' ').map((word) => [word, hint] as const)));
/** Class names that tell of a state, of a post's topics or of styling, and not of what the element is. */
const NOT_A_PURPOSE = /^(has|no|with|is|not|tag|category|overflow|group|peer)-|[:[]|^(text|bg|border)-/i;
const known = new RecentMap<string, Hints>(5000);

export function isHidden({ attribs }: Element): boolean {
  return 'hidden' in attribs || (attribs.style !== undefined && /display\s*:\s*none|visibility\s*:\s*hidden/i.test(attribs.style));
}

export function hintsOf(element: Element): Hints {
  const { class: classes = '', id = '', role = '', itemprop = '' } = element.attribs;
  // An id made from a heading, such as "sharing-state-between-processes", names a topic.
  const purposeId = element.name === 'section' || /^h\d$/.test(element.name) || classes === 'section' ? '' : id;
  const names = `<${element.name}> ${classes} ${purposeId} ${role} ${itemprop}${isHidden(element) ? ' hidden' : ''}`.slice(0, 500);
  let hints = known.get(names);
  if (!hints) {
    hints = hintsIn(names);
    // A copy, since a slice of the page would keep all of it alive.
    known.set(Buffer.from(names).toString(), hints);
  }
  return hints;
}

function hintsIn(names: string): Hints {
  const [tag, ...rest] = names.split(/\s+/);
  const words = rest.filter((name) => !NOT_A_PURPOSE.test(name)).flatMap((name) => [name, ...name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/)]);
  const hints = new Set([tag, ...words].flatMap((word) => HINT_OF_WORD.get(word.toLowerCase()) ?? []));
  // An embedded post is content though it is named after a network, and so is a note though it is an `aside`.
  if (hints.has('quote')) hints.delete('sharing');
  if (/footnote|endnote|admonition|callout/i.test(names)) hints.delete('sidebar');
  return hints.size > 0 ? [...hints] : NONE;
}
