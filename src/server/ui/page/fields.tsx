import type { VNode } from 'preact';
import { UrlLink } from '../parts/labels.tsx';

const LINKS = new Set(['via', 'redirect', 'canonical', 'duplicateOf']);
const GROUPS: Record<string, string> = {
  meta: 'Metadata',
  product: 'Product',
  business: 'Business',
  structured: 'Structured data',
  headers: 'Response headers',
};
const LONGEST_VALUE = 20_000;

function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === 'object' && Object.values(value).every(isBlank));
}

function Value({ value }: { value: unknown }): VNode {
  const text = typeof value === 'object' ? JSON.stringify(value, null, 2) : String(value);
  return <bdi>{text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text}</bdi>;
}

function Group({ title, entries, links }: { title: string; entries: [string, unknown][]; links?: Set<string> }): VNode | null {
  const filled = entries.filter(([, value]) => !isBlank(value));
  if (filled.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <dl class="fields">
        {filled.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd dir="auto">{links?.has(name) ? <UrlLink url={String(value)} /> : <Value value={value} />}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

/** The page's fields, under the names that `export pages --fields` takes. */
export function Fields({ of }: { of: Record<string, unknown> }): VNode {
  return (
    <>
      <Group title="Page" entries={Object.entries(of).filter(([name]) => !(name in GROUPS))} links={LINKS} />
      {Object.entries(GROUPS).map(([name, title]) => (
        <Group key={name} title={title} entries={Object.entries(of[name] ?? {})} />
      ))}
    </>
  );
}
