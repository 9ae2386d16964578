// Which parts of a page are its content.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Flag, Tag } from '../../flat/names.ts';
import type { Selection } from '../read/reader.ts';
import { engineContent, engineOf } from './engines.ts';
import { LineDescriber, Row } from './features.ts';
import { Forest } from './forest.ts';
import { layOut } from './layout.ts';
import storedModel from './model.json' with { type: 'json' };
import { selectLines } from './select.ts';
import { type Survey, survey } from './survey.ts';
import type { SiteTemplate } from './template.ts';

export interface Chosen extends Selection {
  /** The nodes of an article's headline, below which its text starts. */
  headline?: [first: Node, limit: Node];
}

export interface ChoiceOptions {
  template?: SiteTemplate;
  /** For the benchmark, which scores a model that has not seen its pages, and on manuals as if their engines were unknown. */
  model?: Forest;
  ignoresEngines?: boolean;
}

/** A page with more nodes is a dump or a whole book. It only loses what its tags call its frame. */
const MAX_JUDGED_NODES = 200_000;

let shippedModel: Forest | undefined;

export function judgeLines(page: Survey, model: Forest): number[] {
  const [describer, row] = [new LineDescriber(page), new Row()];
  return page.lines.map((line) => {
    if (line.length === 0) return 0;
    describer.describe(line, row);
    return model.predict(row.values);
  });
}

function unframed(document: FlatDocument, omitted: Uint8Array): Chosen {
  const main = document.find(
    document.body,
    (element) =>
      document.tag[element] === Tag.main || (document.flags[element] & Flag.role && document.attribute(element, 'role')) === 'main',
  );
  for (const nav of document.all(Tag.nav)) omitted[nav] = 1;
  for (const child of document.children(document.body)) if (document.tag[child] === Tag.footer) omitted[child] = 1;
  return { roots: [Math.max(main, document.body)], omitted };
}

export function selectionOf({ document, boxes, lines, kind, headline }: Survey, kept: boolean[], omitted: Uint8Array): Chosen {
  const keptBefore = [0];
  for (const line of lines) {
    keptBefore.push(keptBefore[line.index] + Number(kept[line.index]));
    if (!kept[line.index]) omitted.fill(1, line.first, line.limit);
  }
  for (const box of boxes) if (keptBefore[box.end] === keptBefore[box.start]) omitted[box.node] = 1;
  const hasBody = kind === 'article' && headline && keptBefore[lines.length] > 1;
  return { roots: [document.body], omitted, headline: hasBody ? [headline.first, headline.limit] : undefined };
}

export function chooseContent(document: FlatDocument, { template, model, ignoresEngines }: ChoiceOptions = {}): Chosen {
  const omitted = new Uint8Array(document.size);
  const engine = ignoresEngines ? undefined : engineOf(document);
  const known = engine && engineContent(document, engine, omitted);
  if (known) return known;
  if (document.size > MAX_JUDGED_NODES) return unframed(document, omitted);
  const page = survey(layOut(document), engine !== undefined);
  shippedModel ??= model ? undefined : new Forest(storedModel);
  return selectionOf(page, selectLines(page, judgeLines(page, model ?? (shippedModel as Forest)), template), omitted);
}
