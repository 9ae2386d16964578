// The few options that the dashboard offers, and the command line that they amount to.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { shellWord } from '../../../base/shell.ts';
import type { Choices } from '../../control/shapes.ts';
import { formatDuration } from '../format.ts';

const SCOPES = {
  prefix: 'This folder and below',
  host: 'The whole site',
  domain: 'The site and its subdomains',
  any: 'Any site that is linked',
};
const DELAYS = { 0: 'None, for a site of your own', 500: 'Half a second', 2000: '2 seconds, which is polite', 10000: '10 seconds' };
const RENDERING = { never: 'Never, which is fastest', auto: 'Where a page needs them', always: 'On every page' };

const FLAGS: { [Name in keyof Choices]: (value: Choices[Name]) => string } = {
  scope: (scope) => `--scope ${scope}`,
  maxPages: (pages) => `--max-pages ${pages ?? 'none'}`,
  delay: (delay) => `--delay ${delay === 0 ? 0 : delay % 1000 === 0 ? `${delay / 1000}s` : `${delay}ms`}`,
  render: (when) => `--render ${when}`,
  assets: (on) => (on ? '--assets' : '--no-assets'),
  checkLinks: (on) => (on ? '--check-links' : '--no-check-links'),
};

export interface Choosing {
  values: Choices;
  /** Those that differ from what the crawl has, or from the defaults. */
  changed: Partial<Choices>;
  set(some: Partial<Choices>): void;
}

export function useChoices(before: Choices): Choosing {
  const [edits, setEdits] = useState<Partial<Choices>>({});
  const changed = Object.fromEntries(Object.entries(edits).filter(([name, value]) => value !== before[name as keyof Choices]));
  return { values: { ...before, ...edits }, changed, set: (some) => setEdits((last) => ({ ...last, ...some })) };
}

interface SelectProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  choose(value: Value): void;
}

function Select<Value extends string>({ label, options, value, choose }: SelectProps<Value>): VNode {
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => choose(currentTarget.value as Value)}>
        {Object.entries<string>(options).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function OptionFields({ choices: { values, set } }: { choices: Choosing }): VNode {
  const [firstDelay] = useState(values.delay);
  const delays: Record<string, string> = { [firstDelay]: formatDuration(firstDelay), ...DELAYS };
  const tick = (name: 'assets' | 'checkLinks', text: string): VNode => (
    <label class="tick">
      <input type="checkbox" checked={values[name]} onChange={({ currentTarget }) => set({ [name]: currentTarget.checked })} /> {text}
    </label>
  );
  return (
    <div class="options">
      <Select label="Follow links within" options={SCOPES} value={values.scope} choose={(scope) => set({ scope })} />
      <label>
        Pages at most
        <input
          type="number"
          min={1}
          placeholder="No limit"
          defaultValue={String(values.maxPages ?? '')}
          onInput={({ currentTarget }) => set({ maxPages: currentTarget.value === '' ? null : currentTarget.valueAsNumber })}
        />
      </label>
      <Select
        label="Pause between requests"
        options={delays}
        value={String(values.delay)}
        choose={(delay) => set({ delay: Number(delay) })}
      />
      <Select label="Run the pages' scripts" options={RENDERING} value={values.render} choose={(render) => set({ render })} />
      {tick('assets', 'Keep images, styles and scripts')}
      {tick('checkLinks', 'Check links to other sites')}
    </div>
  );
}

export function CommandLine({ where, urls, changed }: { where: string; urls: string[]; changed: Partial<Choices> }): VNode {
  const flagOf = <Name extends keyof Choices>(name: Name): string[] =>
    name in changed ? [FLAGS[name](changed[name] as Choices[Name])] : [];
  const words = ['dragline crawl', ...urls.map(shellWord), ...(Object.keys(FLAGS) as (keyof Choices)[]).flatMap(flagOf)];
  return (
    <figure class="command">
      <figcaption>The same in a terminal</figcaption>
      <code>{words.join(' ') + where}</code>
    </figure>
  );
}
