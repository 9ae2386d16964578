// What the start of a line says about it. One pass over its characters counts them and looks its words up, with no strings made.
import { splitWords } from '../../flat/names.ts';

export enum Word {
  common = 1 << 0,
  address = 1 << 1,
  own = 1 << 2,
  legal = 1 << 3,
  appeal = 1 << 4,
  pointer = 1 << 5,
  extras = 1 << 6,
  counter = 1 << 7,
  credit = 1 << 8,
  time = 1 << 9,
  forum = 1 << 10,
  currency = 1 << 11,
}

type WordKind = keyof typeof Word;

/** In English, German, French, Spanish, Italian, Portuguese, Dutch and Polish, as far as each tells something. */
const VOCABULARY: Record<WordKind, string> = {
  /** Running text is full of these, and labels and headlines have few. */
  common: `the a an and of to in is that it for was on are as with by at from be this have or not but der die das und ist den dem des von
    zu mit sich auf für nicht ein eine einen einer auch als wird sind bei nach aus es im hat dass le la les de du et est un une que qui
    dans pour pas sur au el los las y en por con del se una il di che per non o os da do em não het een van dat op te i w z na się nie że`,
  /** Appeals and readers' comments speak to someone. */
  address: 'you your sie ihre ihren du dein deine dich dir euch vous votre vos tu su usted twoje',
  own: 'we our us wir unser unsere unseren unserer unserem uns nous notre nos nuestro nuestra nasz nasze naszej naszych',
  legal: `copyright rights reserved privacy terms cookie cookies affiliate disclaimer trademark trademarks impressum datenschutz
    datenschutzerklärung agb nutzungsbedingungen rechte vorbehalten haftungsausschluss einwilligung akzeptieren javascript browser akismet
    mentions légales droits réservés confidentialité privacidad derechos reservados prywatności regulamin zastrzeżone powered`,
  appeal: `subscribe newsletter signup login register click contact email mail twitter facebook instagram whatsapp pinterest rss
    abonnieren abo anmelden registrieren einloggen kontakt klicken klick folgen teilen drucken spenden unterstützen kostenlos bestellen
    abonnez abonner inscrivez partager suscríbete compartir udostępnij zapisz subskrybuj donate`,
  pointer: `read see view learn show load related also more watch next previous back share shop add skip tag tags tagged filed weiterlesen mehr
    lesen weiter weitere zurück nächster nächste vorheriger vorherige ähnliche verwandte schlagwörter schlagworte kategorie kategorien
    themen lire voir suivant précédent leer ver más también czytaj zobacz więcej tagi up prev home contents index`,
  extras: `related recommended recommend popular trending latest recent similar comments comment replies reviews newsletter share
    ähnliche verwandte interessieren gefallen weitere mehr meistgelesen beliebte neueste letzte kommentare kommentar teilen empfehlungen
    archiv archive kategorien categories commentaires aussi relacionados relacionadas comentarios komentarze polecamy zobacz`,
  counter: `like likes comment comments reply replies views shares votes reviews posts kommentar kommentare antworten antwort aufrufe
    commentaire commentaires comentario comentarios komentarze komentarzy says sagt`,
  credit: `photo photos image images credit getty source reporting editing advertisement posted published updated written foto fotos bild
    bildquelle quelle dpa anzeige werbung veröffentlicht aktualisiert geschrieben autor autorin publié crédit publicado fuente fot źródło
    reklama shutterstock imago`,
  time: 'ago uhr am pm vor minuten minutes min',
  forum: 'forum forums thread threads joined posts member members quote answered asked beiträge registriert zitat',
  currency: 'usd eur kr zł chf gbp',
};

export const WORD_KINDS = Object.keys(VOCABULARY) as readonly WordKind[];

/** How many characters of a line are read. */
const OPENING = 200;
const SHORTEST_TOPIC_WORD = 4;
/** Keys stay small integers, which a `Map` compares fastest. */
const KEY_BITS = 0x3fffffff;

/** Past ASCII this is rough, and need only be the same each time: all but punctuation and symbols is a letter. */
const isLetter = (code: number): boolean => ((code | 0x20) - 0x61) >>> 0 < 26 || (code >= 0xc0 && (code < 0x2000 || code >= 0x3040));
const isCapital = (code: number): boolean => (code - 0x41) >>> 0 < 26 || (code - 0xc0) >>> 0 < 31 || (code - 0x410) >>> 0 < 32;
const withLetter = (key: number, code: number): number => (Math.imul(key, 131) + (isCapital(code) ? code + 0x20 : code)) & KEY_BITS;

function keyOf(word: string): number {
  let key = 0;
  for (let i = 0; i < word.length; i++) key = withLetter(key, word.charCodeAt(i));
  return key;
}

const KINDS_OF_WORD = new Map<number, number>();
for (const kind of WORD_KINDS) {
  for (const key of splitWords(VOCABULARY[kind]).map(keyOf)) KINDS_OF_WORD.set(key, (KINDS_OF_WORD.get(key) ?? 0) | Word[kind]);
}

/** The keys of the words that can tell a topic. */
export function topicWords(text: string): Set<number> {
  const words = text.match(/[a-zA-Z\u00c0-\u1fff\u3040-\uffff]+/g) ?? [];
  return new Set(words.filter((word) => word.length >= SHORTEST_TOPIC_WORD).map(keyOf));
}

export class Wording {
  /** How many characters were read, and how many of them were of each sort. */
  read = 0;
  capitals = 0;
  digits = 0;
  commas = 0;
  stops = 0;
  separators = 0;
  wide = 0;
  words = 0;
  commonWords = 0;
  longWords = 0;
  /** Long words that the page's title has, and that its description has. */
  titleWords = 0;
  descriptionWords = 0;
  /** The kinds of all its words, and of the first. */
  kinds = 0;
  firstKinds = 0;
  hasYear = false;
  hasPrice = false;
  /** The same for lines of the same length that start the same. */
  key = 0;

  constructor(text: string, start: number, end: number, title: Set<number>, description: Set<number>) {
    const limit = Math.min(end, start + OPENING);
    let key = end - start;
    for (let at = start; at < limit; ) {
      const first = at;
      let code = text.charCodeAt(at);
      if (isLetter(code)) {
        let word = 0;
        do {
          if (isCapital(code)) this.capitals++;
          else if (code >= 0x3040) this.wide++;
          word = withLetter(word, code);
          code = ++at < limit ? text.charCodeAt(at) : 0;
        } while (isLetter(code));
        this.noteWord(word, at - first, title, description);
        key = (Math.imul(key, 31) + word) & KEY_BITS;
      } else {
        if (code !== 0x20) this.noteSign(code, text, at);
        key = (Math.imul(key, 31) + code) & KEY_BITS;
        at++;
      }
    }
    this.read = limit - start;
    this.key = key;
    this.hasPrice = this.digits > 0 && (this.hasPrice || (this.kinds & Word.currency) !== 0);
  }

  private noteWord(key: number, length: number, title: Set<number>, description: Set<number>): void {
    const kinds = KINDS_OF_WORD.get(key) ?? 0;
    if (this.words++ === 0) this.firstKinds = kinds;
    this.kinds |= kinds;
    if (kinds & Word.common) this.commonWords++;
    if (length < SHORTEST_TOPIC_WORD) return;
    this.longWords++;
    if (title.has(key)) this.titleWords++;
    if (description.has(key)) this.descriptionWords++;
  }

  private noteSign(code: number, text: string, at: number): void {
    if (code >= 0x30 && code <= 0x39) {
      this.digits++;
      this.hasYear ||= (code === 0x32 && /^20[0-3]\d(?!\d)/.test(text.slice(at, at + 5))) || text[at + 1] === ':';
    } else if (code === 0x2c || code === 0x3001) this.commas++;
    else if (code === 0x2e || code === 0x3002 || code === 0x21 || code === 0x3f) this.stops++;
    else if (code === 0x7c || code === 0xb7 || code === 0x2022 || code === 0x2f || code === 0x3e || code === 0xbb) this.separators++;
    else if (code === 0x24 || code === 0x20ac || code === 0xa3 || code === 0xa5 || code === 0x20b9) this.hasPrice = true;
    else if (code === 0xa9) this.kinds |= Word.legal | Word.credit;
    else if (code === 0x40) this.kinds |= Word.appeal;
  }
}
