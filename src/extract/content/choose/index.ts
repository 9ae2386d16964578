// Which parts of a page are its content.
import { type FlatDocument, NO_NODE } from '../../flat/document.ts';
import { Hint } from '../../flat/hints.ts';
import { Tag } from '../../flat/names.ts';
import type { Selection } from '../read/reader.ts';
import { engineContent, engineOf } from './engines.ts';
import { LineDescriber, Row } from './features.ts';
import { Forest } from './forest.ts';
import { type Line, layOut } from './layout.ts';
import { holdsLine } from './measures.ts';
import storedModel from './model.json' with { type: 'json' };
import { keepReferences } from './references.ts';
import { selectLines } from './select.ts';
import { isMain, type Survey, survey } from './survey.ts';
import type { SiteTemplate } from './template.ts';
import { captionsOf, keepTaggedCaptions } from './wholes.ts';

export interface Chosen extends Selection {
  /** What the Markdown has and the plain text has not: an article's headline, and the captions and references that the model rejects. */
  besideText?: Line[];
}

export interface ChoiceOptions {
  template?: SiteTemplate;
  /** For the benchmark, which scores a model that has not seen its pages, and on manuals as if their engines were unknown. */
  model?: Forest;
  ignoresEngines?: boolean;
}

/** A page with more nodes is a dump or a whole book. It only loses what its tags call its frame. */
const MAX_JUDGED_NODES = 200_000;

const CHANCE_OF_MENU_ITEM = 0.005;

let shipped: Forest | undefined;

/** Half of a web page's lines are these, and the model would reject each. */
function isMenuItem({ main, root, core, kind }: Survey, line: Line): boolean {
  const isOutside = !holdsLine(main === root ? core : main, line);
  const isInMenu = line.box.isFurniture && (line.box.hintsAround & (Hint.navigation | Hint.footer)) !== 0;
  return kind !== 'manual' && isInMenu && isOutside && line.linkLength === line.length;
}

export function judgeLines(page: Survey, model: Forest): number[] {
  const [describer, row] = [new LineDescriber(page), new Row()];
  return page.lines.map((line) => {
    if (line.length === 0) return 0;
    if (isMenuItem(page, line)) return CHANCE_OF_MENU_ITEM;
    describer.describe(line, row);
    return model.predict(row.values);
  });
}

function unframed(document: FlatDocument, omitted: Uint8Array): Chosen {
  const main = document.find(document.body, (element) => isMain(document, element));
  for (const nav of document.all(Tag.nav)) omitted[nav] = 1;
  for (const child of document.children(document.body)) if (document.tag[child] === Tag.footer) omitted[child] = 1;
  return { roots: [main === NO_NODE ? document.body : main], omitted };
}

export function selectionOf(page: Survey, kept: boolean[], omitted: Uint8Array): Chosen {
  const { document, boxes, lines, kind, headline } = page;
  const hasBody = headline && kept.some((isKept, index) => isKept && index !== headline.index);
  const shown = kept.slice();
  if (kind === 'article') for (const { index } of captionsOf(page, kept)) shown[index] = true;
  keepTaggedCaptions(page, shown);
  if (kind === 'article' || kind === 'other') keepReferences(page, shown);
  const beside = lines.filter(({ index }) => shown[index] && !kept[index]);
  const keptBefore = [0];
  for (const line of lines) {
    const isKept = shown[line.index];
    keptBefore.push(keptBefore[line.index] + Number(isKept));
    if (!isKept) omitted.fill(1, line.first, line.limit);
  }
  for (const box of boxes) if (keptBefore[box.end] === keptBefore[box.start]) omitted[box.node] = 1;
  return { roots: [document.body], omitted, besideText: kind === 'article' && hasBody ? [headline, ...beside] : beside };
}

function shippedModel(): Forest {
  shipped ??= new Forest(storedModel);
  return shipped;
}

export function chooseContent(document: FlatDocument, { template, model, ignoresEngines }: ChoiceOptions = {}): Chosen {
  const omitted = new Uint8Array(document.size);
  const engine = ignoresEngines ? undefined : engineOf(document);
  const known = engine && engineContent(document, engine, omitted);
  if (known) return known;
  if (document.size > MAX_JUDGED_NODES) return unframed(document, omitted);
  const page = survey(layOut(document), engine !== undefined);
  return selectionOf(page, selectLines(page, judgeLines(page, model ?? shippedModel()), template), omitted);
}
