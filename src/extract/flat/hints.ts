// What the words in an element's class, id, role and itemprop suggest that it is for. A hint is evidence, never a verdict.

/** There is room for 32. */
export enum Hint {
  navigation = 1 << 0,
  trail = 1 << 1,
  contents = 1 << 2,
  header = 1 << 3,
  footer = 1 << 4,
  sidebar = 1 << 5,
  widget = 1 << 6,
  advert = 1 << 7,
  sharing = 1 << 8,
  related = 1 << 9,
  comments = 1 << 10,
  signup = 1 << 11,
  overlay = 1 << 12,
  consent = 1 << 13,
  byline = 1 << 14,
  tags = 1 << 15,
  caption = 1 << 16,
  media = 1 << 17,
  control = 1 << 18,
  filter = 1 << 19,
  form = 1 << 20,
  profile = 1 << 21,
  review = 1 << 22,
  card = 1 << 23,
  product = 1 << 24,
  summary = 1 << 25,
  title = 1 << 26,
  quote = 1 << 27,
  post = 1 << 28,
  body = 1 << 29,
  main = 1 << 30,
  hidden = 1 << 31,
}

export type HintName = keyof typeof Hint;

const VOCABULARY: Record<HintName, string> = {
  navigation: `nav navi navbar navigation navigations menu menue menus menubar submenu megamenu mainmenu topmenu subnav topnav mainnav
    sidenav dropdown skip skiplink skiplinks navheader navfooter docnav navlinks navpath`,
  trail: 'breadcrumb breadcrumbs crumbs rootline pagination pager paging prev previous next prevnext',
  contents: 'toc localtoc tableofcontents outline',
  header: 'header masthead topbar head kopf banner',
  footer: 'footer contentinfo copyright colophon foot fuss impressum',
  sidebar: 'aside sidebar sidebars complementary rail side sphinxsidebar secondary marginal marginalie',
  widget: 'widget widgets module',
  advert: 'ad ads advert advertisement advertising adsbygoogle sponsor sponsored promo promotion dfp outbrain taboola werbung anzeige',
  sharing: `share sharing sharedaddy shariff sharebar addtoany addthis social socials socialmedia follow facebook twitter whatsapp print like
    likes vote votes reactions`,
  related: `related relatedposts yarpp crp recommended recommendations recommend popular trending recent latest similar upsell recirc also
    more readmore mehr`,
  comments: 'comment comments commentlist commentform disqus respond replies reply kommentar kommentare pingback trackback',
  signup: 'newsletter subscribe subscription signup login signin register cta optin paywall abo donate donation',
  overlay: 'dialog alertdialog modal popup popover overlay drawer offcanvas tooltip lightbox flyout cart minicart',
  consent: 'cookie cookies consent gdpr onetrust privacy cookiebar cookieconsent cmplz borlabs datenschutz',
  byline: `byline author authors autor bio meta metadata postmeta postmetadata date datum dateline timestamp time published updated posted
    vcard autoren autorin auteur verfasser writer submitted`,
  tags: 'tags tag tagcloud categories category cat topics keywords labels badge badges taxonomy',
  caption: 'caption credit credits bildunterschrift',
  media: 'figure gallery slideshow carousel slider swiper slick video player photo image img media bild',
  control: 'button btn buttons toolbar actions controls tools tablist toggle feedback edit',
  filter: 'filter filters facet facets sort sorting refinement refinements search searchform suche swatch swatches',
  form: 'form contact kontakt',
  profile: 'signature user userinfo profile avatar stats',
  review: 'review reviews rating ratings testimonial testimonials',
  card: 'card cards tile teaser teasers item excerpt grid listing results',
  product: 'product products price sku preis prix precio prezzo',
  summary: 'description summary intro lead standfirst subtitle dek abstract hero faq accordion details vorspann',
  title: 'title headline heading name titel',
  quote: 'quote blockquote tweet embed',
  post: 'article artikel post entry hentry story message answer question beitrag',
  body: 'content inhalt body bodytext text prose richtext rte markdown articlebody maincontent paragraph',
  main: 'main primary',
  hidden: 'hidden hide invisible mobile',
};

export const HINT_NAMES = Object.keys(VOCABULARY) as readonly HintName[];

export const HINT_WORDS: [hint: number, words: string][] = HINT_NAMES.map((name) => [Hint[name], VOCABULARY[name]]);

/** These count also as the start or the end of a longer word. */
export const COMPOUNDING_WORDS = `nav navi navigation menu toc breadcrumb header footer copyright sidebar widget share social related comment comments
  kommentar newsletter login cookie author date meta caption image bild search teaser title headline article artikel post content text`;

/** A class that starts with one of these tells of a state, of a post's topics or of styling, and not of what the element is. */
export const MUTING_WORDS = 'has no with without is not tag category overflow group peer text bg border';

/** Each pattern in content/conventions.ts holds one of these. Most elements have none, and their names are never made strings. */
export const CONVENTION_WORDS = `
  sr visually visuallyhidden reader ally material icon icons
  headerlink anchor anchorjs permalink hash mark srclink src source viewcode editsection edit jump skip copy clipboard toggle backref backlink
  linenos lineno linenodiv line ln lnt lines gutter num number rownum ttc boring tooltip
  language lang gutters numbers highlight code codeblock fragment syntaxhighlighter programlisting screen diff cm hljs
  math katex mathjax formula latex tex equation texhtml
  admonition callout alert note notice tip hint important warning caution danger attention seealso aside admonitionblock notecard custom
  footnote footnotes footnoteref noteref fn references endnotes
  sup superscript subscript sig signature memproto deffn deftypefn defvr deftp table structfield header
  tab tabs tabbed tablist tabpanel tabpane tabitem
  arithmatex maths mjx mjxc xc reflist reversefootnote endnote copiable copybutton codeline linenumber linenumbers linenum linenums mirror gl
  info warn error success deleted inserted crayon ace lstlisting verbatim twoslash sout`;
