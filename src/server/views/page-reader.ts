import { RecentMap } from '../../base/recent-map.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { isSilent } from '../../export/changes/history.ts';
import { withoutTokens } from '../../export/changes/tokens.ts';
import { storedRow } from '../../export/fields.ts';
import { isSuccess } from '../../export/selection.ts';
import type { SiteTemplate } from '../../extract/content/choose/template.ts';
import { completeDraft } from '../../extract/content/draft.ts';
import { faultMessage } from '../../extract/documents/conversion.ts';
import { PageView } from '../../extract/page-view.ts';
import { chooseSamples, Templates } from '../../extract/templates.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { Difference, PageContent } from '../shapes.ts';
import { lineDiff, valueChanges } from './differences.ts';

const LONGEST_MARKDOWN = 300_000;
/** An export samples a site from the whole crawl. Someone is waiting here, so its latest pages must do. */
const PAGES_SAMPLED = 2000;
const MOST_DIFF_LINES = 3000;
const TEMPLATE_LIFE = 60_000;

/** One page as the exports would give it: its Markdown, its fields and its changes. */
export class PageReader {
  private readonly templates = new RecentMap<string, { template: SiteTemplate; expires: number }>(20);

  constructor(private readonly corpus: Corpus) {}

  async read(page: StoredPage): Promise<PageContent> {
    const content = await this.corpus.content(page);
    if (!content) return { markdown: '', cut: false, sections: [], fields: { ...storedRow(page) } };
    const view = await PageView.open({ ...content, url: page.url }, await this.templateFor(page.url));
    const notice = view.fault ? `> ${faultMessage('this document', view.fault)}\n\n` : '';
    const { draft, sections } = view.markdownDraft();
    const markdown = notice + completeDraft(draft);
    const found = { meta: view.meta(), product: view.product(), business: view.business(), structured: view.structured() };
    return {
      markdown: markdown.slice(0, LONGEST_MARKDOWN),
      cut: markdown.length > LONGEST_MARKDOWN,
      sections: [...sections],
      fields: { ...storedRow(page), title: page.title ?? view.title(), ...found, headers: content.headers },
    };
  }

  /** `earlier` has the page's states before this one, the newest first. A failure says nothing of what the page held. */
  async compare(after: StoredPage, earlier: StoredPage[]): Promise<Difference> {
    const [last] = earlier;
    if (!last) return { from: null, to: after.fetchedAt, values: [], lines: [], cut: false };
    const before = (!isSilent(after) && earlier.find((version) => !isSilent(version))) || last;
    const pairs = [...new Set([last, before])].map((one) => ({ before: one, after }));
    const values = (await Promise.all(pairs.map((pair) => valueChanges(this.corpus, pair)))).flat();
    const lines = isSilent(after) ? [] : lineDiff(await this.markdownOf(before), await this.markdownOf(after));
    const isInLines = (field: string): boolean => field === 'text' && lines.length > 0;
    return {
      from: before.fetchedAt,
      to: after.fetchedAt,
      values: [...new Map(values.map((value) => [value.field, value])).values()].filter(({ field }) => !isInLines(field)),
      lines: lines.slice(0, MOST_DIFF_LINES),
      cut: lines.length > MOST_DIFF_LINES,
    };
  }

  private async markdownOf(version: StoredPage): Promise<string> {
    const content = isSuccess(version) ? await this.corpus.content(version) : null;
    const view = content && (await PageView.open({ ...content, url: version.url }, await this.templateFor(version.url)));
    return view?.kind ? withoutTokens(view.markdown()) : '';
  }

  async templateFor(url: string): Promise<SiteTemplate> {
    const { origin } = new URL(url);
    const known = this.templates.get(origin);
    if (known && Date.now() < known.expires) return known.template;
    const { corpus } = this;
    async function* pages(): AsyncGenerator<StoredPage[]> {
      yield (await corpus.store.browse({ urlContains: `${origin}/`, limit: PAGES_SAMPLED })).filter(({ kind }) => kind === 'page');
    }
    const template = await new Templates({ samples: () => chooseSamples({ pages }), content: (page) => corpus.content(page) }).for(url);
    this.templates.set(origin, { template, expires: Date.now() + TEMPLATE_LIFE });
    return template;
  }
}
