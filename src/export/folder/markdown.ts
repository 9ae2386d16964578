import type { Content } from '../../corpus/corpus.ts';
import type { SiteTemplate } from '../../extract/content/template.ts';
import { PageView } from '../../extract/page-view.ts';
import type { StoredPage } from '../../store/reader.ts';
import { escapeControls } from '../output.ts';
import type { LocalLink } from './files.ts';

/** The time of the fetch is left out of the front matter, so that a file changes only when its page does. */
export function markdownFile({ url, title }: StoredPage, content: Content, localLink: LocalLink, template?: SiteTemplate): string {
  const view = new PageView({ ...content, url }, template);
  // A JSON string is also a YAML string, whatever it holds.
  const frontMatter = Object.entries({ url, title, ...view.meta() }).flatMap(([name, value]) =>
    value ? `${name}: ${escapeControls(JSON.stringify(value))}\n` : [],
  );
  const markdown = view.markdown({ rewriteLink: (to) => localLink(to) ?? to }).trimEnd();
  return `---\n${frontMatter.join('')}---\n\n${markdown}\n`;
}
