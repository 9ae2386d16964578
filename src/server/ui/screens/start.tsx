import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { urlsOnLine } from '../../control/typed-urls.ts';
import type { Setup } from '../../shapes.ts';
import { CommandLine, OptionFields, useChoices } from '../control/options.tsx';
import { Icon } from '../parts/icon.tsx';
import { ask } from '../state/client.ts';

/** What the dashboard is until there is a crawl. The next overview then brings the other screens. */
export function StartScreen({ setup }: { setup: Setup }): VNode {
  const [urls, setUrls] = useState('');
  const [{ busy, error }, setProgress] = useState<{ busy?: boolean; error?: string }>({});
  const choices = useChoices(setup.settings);
  useEffect(() => {
    document.title = 'Start a crawl · Dragline';
  }, []);

  function type(text: string): void {
    setUrls(text);
    setProgress({ busy });
  }
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setProgress({ busy: true });
    await ask('ui/start', { body: { urls, choices: choices.changed } }).catch((fault) => setProgress({ error: messageOf(fault) }));
  }
  return (
    <form class="card start" onSubmit={submit}>
      <img src="ui/icon.svg" alt="" />
      <h1>Start a crawl</h1>
      <p class="faint">
        Dragline fetches the pages, obeys robots.txt, and keeps all in <b>{setup.name}</b>. You can stop at any time and go on later.
      </p>
      <label>
        Start from
        <textarea
          rows={2}
          placeholder="https://example.org/shop/"
          spellcheck={false}
          autofocus
          onInput={({ currentTarget }) => type(currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && event.currentTarget.form?.requestSubmit()}
        />
        <small>One URL a line.{!setup.allowsPrivate && ' A private address needs "dragline serve --allow-private".'}</small>
      </label>
      <OptionFields choices={choices} />
      <CommandLine where={setup.where} urls={urls.split('\n').flatMap(urlsOnLine)} changed={choices.changed} />
      {error && <p role="alert">{error}</p>}
      <button type="submit" class="primary" disabled={busy}>
        <Icon name="resume" /> Start the crawl
      </button>
    </form>
  );
}
