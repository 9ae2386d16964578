import { RecentMap } from '../../base/recent-map.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { storedRow } from '../../export/fields.ts';
import type { SiteTemplate } from '../../extract/content/choose/template.ts';
import { faultMessage } from '../../extract/documents/conversion.ts';
import { PageView } from '../../extract/page-view.ts';
import { chooseSamples, Templates } from '../../extract/templates.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { PageContent } from '../shapes.ts';

const LONGEST_MARKDOWN = 300_000;
/** An export samples a site from the whole crawl. Someone is waiting here, so its latest pages must do. */
const PAGES_SAMPLED = 2000;
const TEMPLATE_LIFE = 60_000;

/** One page as the exports would give it: its Markdown and its fields. */
export class PageReader {
  private readonly templates = new RecentMap<string, { template: SiteTemplate; expires: number }>(20);

  constructor(private readonly corpus: Corpus) {}

  async read(page: StoredPage): Promise<PageContent> {
    const content = await this.corpus.content(page);
    if (!content) return { markdown: '', cut: false, fields: { ...storedRow(page) } };
    const view = await PageView.open({ ...content, url: page.url }, await this.templateFor(page.url));
    const notice = view.fault ? `> ${faultMessage('this document', view.fault)}\n\n` : '';
    const markdown = notice + view.markdown();
    const found = { meta: view.meta(), product: view.product(), business: view.business(), structured: view.structured() };
    return {
      markdown: markdown.slice(0, LONGEST_MARKDOWN),
      cut: markdown.length > LONGEST_MARKDOWN,
      fields: { ...storedRow(page), title: page.title ?? view.title(), ...found, headers: content.headers },
    };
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
