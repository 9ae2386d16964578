// What stands around a phone number or an address, and so whose it is.

import { longPattern } from '../../base/long-pattern.ts';
import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { titleOf } from '../flat/head.ts';
import { Hint } from '../flat/hints.ts';
import { Flag, Tag } from '../flat/names.ts';
import { fold } from '../values/locale.ts';
import { matchesOf } from '../values/matches.ts';
import { ancestorsOf, runAt } from '../values/nodes.ts';

// All words are folded: lower case, without accents.
const CONTACT_PAGE = longPattern()`
  [ck]onta[ckt]|find.?us|visit.?us|reach.?us|in.?touch|location|directions|anfahrt|impressum|imprint|nous.?(?:joindre|trouver)|\bacces|
  mentions.?legales|donde.?estamos|dove.?siamo|yhteys|iletisim|kapcsolat|контакт|アクセス|会社概要|店舗|問い?合|联系|聯絡|오시는`;
/** Such pages name regulators, hosts and other firms, with their addresses. */
const POLICY_PAGE =
  /privac|datenschutz|confidentialite|prywatnosc|cookie.?(?:policy|notice|richtlinie)|data.?protection|\b(?:gdpr|dsgvo|rgpd)\b/;
/** "Website by", and the like. */
const CREDIT = longPattern('g')`
  (?:site|design(?:ed)?|develop(?:ed|ment)|built|created|crafted|made|hosted|hosting|maintained|marketing|seo|theme|photo(?:graphy|s)?) by\b|
  (?:realise|cree|concu|heberge|developpe)e? par|(?:realizzato|creato|sviluppato) da|(?:desenvolvido|desarrollado|disenado|creado|criado) por|
  (?:erstellt|gestaltet|realisiert|umgesetzt|entwickelt|design) (?:von|durch)|(?:gemaakt|ontwikkeld|gebouwd|ontwerp|website) door`;
/** Makers of the site and authorities. These count only as a heading or before a colon, since an agency's own pages are full of them. */
const OTHERS_ROLE = longPattern('g')`
  \b(?:web ?design|webmaster|web ?development|hosting|hoster|konzept(?:ion)?|umsetzung|gestaltung|programmierung|realis(?:ation|atie|ierung)|
  conception|creation|heberge(?:ur|ment)|diseno|credits|projekt i (?:wykonanie|realizacja)|realizacja|wykonanie|
  \w*aufsicht\w*|\w*kammer|\w*schlichtung\w*|datenschutzbeauftragte\w*|mediat(?:eur|ion)|supervisory authority|ombudsman)\b[^\n:.]{0,25}(?::|$)`;
const OWN_AGAIN = /©|\bcopyright\b/;
/** The business's own, perhaps, but not where a customer goes first. */
const SECONDARY = longPattern()`
  registered (?:office|address)|emergenc|after.?hours|out.?of.?hours|poison|crisis|press\b|presse|media (?:contact|enquir|inquir)|
  not(?:ruf|dienst|fall)|bereitschaft|urgence|urgencia|sede legale|siege social|returns address`;

const LOOK_BACK = 260;
/** A credit that stands alone is a heading for this many lines. */
const LINES_UNDER_HEADING = 6;
const BY_READERS = Hint.comments | Hint.review | Hint.advert | Hint.consent;

const namesOfPage = (document: FlatDocument, url: string): string => fold(`${titleOf(document)} ${URL.parse(url)?.pathname}`);

export const isContactPage = (document: FlatDocument, url: string): boolean => CONTACT_PAGE.test(namesOfPage(document, url));

export const isPolicyPage = (document: FlatDocument, url: string): boolean => POLICY_PAGE.test(namesOfPage(document, url));

export class Setting {
  readonly ancestors: Node[];

  constructor(
    private readonly document: FlatDocument,
    /** A place in the page's text. */
    private readonly at: number,
  ) {
    this.ancestors = ancestorsOf(document, runAt(document, at));
  }

  /** Whether one of the nearest elements around it has a class or an id like this. */
  isMarked(name: RegExp): boolean {
    const { document } = this;
    const namesOf = (element: Node): string => `${document.attribute(element, 'class')} ${document.attribute(element, 'id')}`;
    return this.ancestors.slice(0, 3).some((element) => document.lengthOf(element) < LOOK_BACK && name.test(namesOf(element)));
  }

  get isInFooter(): boolean {
    const { tag, hints } = this.document;
    return this.ancestors.some((element) => tag[element] === Tag.footer || (hints[element] & Hint.footer && tag[element] !== Tag.body));
  }

  get isSecondary(): boolean {
    const { text } = this.document;
    const lines = text.slice(Math.max(0, this.at - 70), this.at).split(/\n+/);
    // A line of its own above is a label too.
    const label = /\p{L}{5}/u.test(lines.at(-1) ?? '') ? lines.slice(-1) : lines.slice(-2);
    return SECONDARY.test(fold(label.join(' ')).replace(/^.*\d{3}/, ''));
  }

  /** It belongs to the site's makers, an authority or a reader. */
  get isSomeoneElses(): boolean {
    const { document, at } = this;
    const isSmall = (element: Node): boolean => document.lengthOf(element) < document.text.length / 2;
    if (this.ancestors.some((element) => document.hints[element] & BY_READERS && isSmall(element))) return true;
    if (this.isMarked(/(?:^|[\s_-])(?:credits?|site-?by|designed-?by|agency)(?:$|\s)/i)) return true;

    const lines = document.text.slice(Math.max(0, at - LOOK_BACK), at).split('\n');
    let [lineEnd, linesBetween] = [at, 0];
    for (const written of lines.reverse()) {
      const line = fold(written);
      const credit = this.creditIn(line, lineEnd === at);
      if (OWN_AGAIN.test(line.slice(credit?.index ?? 0))) return false;
      if (credit) {
        const isHeading = line.slice(credit.index + credit[0].length).trim() === '';
        return lineEnd === at || (isHeading ? linesBetween <= LINES_UNDER_HEADING : this.sharesBlockWith(lineEnd - 1));
      }
      lineEnd -= written.length + 1;
      if (line.trim()) linesBetween++;
    }
    return false;
  }

  private creditIn(line: string, isUnfinished: boolean): RegExpExecArray | undefined {
    const title = fold(titleOf(this.document) ?? '');
    const isTheirTrade = ({ 0: role }: RegExpExecArray): boolean => title.includes(role.replace(/:$/, '').trim());
    const isLabel = ({ 0: role, index }: RegExpExecArray): boolean => role.endsWith(':') || (!isUnfinished && index < 20);
    const roles = matchesOf(OTHERS_ROLE, line).filter((role) => isLabel(role) && !isTheirTrade(role));
    return matchesOf(CREDIT, line).at(-1) ?? roles.at(-1);
  }

  private sharesBlockWith(place: number): boolean {
    const { document } = this;
    const block = document.closest(runAt(document, place), (node) => (document.flags[node] & Flag.block) !== 0);
    return block !== NO_NODE && document.textEnd[block] > this.at && document.lengthOf(block) < 2 * LOOK_BACK;
  }
}
