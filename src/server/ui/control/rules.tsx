// Removing URLs from the queue, and the rules that this leaves in force.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { RemovalPreview, RulesInForce } from '../../control/shapes.ts';
import { plural, shortUrl } from '../format.ts';
import { attempt, Dialog, type Notice } from '../parts/dialogs.tsx';
import { Await } from '../parts/states.tsx';
import { ask, useRemote } from '../state/client.ts';
import { withQuery } from '../state/route.ts';

const TYPING_PAUSE = 250;
const EXCEPTIONS_SHOWN = 3;

async function undo(pattern: string): Promise<string> {
  const { restored } = await ask<{ restored: number }>('ui/unremove', { body: { pattern } });
  return `The removal is undone, and ${plural(restored, 'page')} came back.`;
}

function Preview({ pattern, adopt }: { pattern: string; adopt(pattern: string): void }): VNode {
  const [settled, setSettled] = useState(pattern);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE, pattern);
    return () => clearTimeout(timer);
  }, [pattern]);
  const { value, error } = useRemote<RemovalPreview>(settled ? withQuery('ui/removal', { pattern: settled }) : null);
  if (!value || settled !== pattern) {
    return (
      <div class="preview faint">{pattern === '' ? 'What it matches is shown here.' : (settled === pattern && error) || 'Looking…'}</div>
    );
  }
  const { waiting, isPartial, suggestion } = value;
  return (
    <div class="preview" role="status">
      <strong>
        {waiting.total > 0
          ? `It matches ${isPartial ? 'at least ' : ''}${plural(waiting.total, 'waiting URL')}.`
          : `It matches no waiting URL${isPartial ? ' in the part of the queue that was searched' : ''}.`}
      </strong>
      {waiting.first.map((url) => (
        <span key={url} class="url">
          {shortUrl(url)}
        </span>
      ))}
      {waiting.total === 0 && <p>A pattern covers the whole URL, or starts with / to match the start of a path.</p>}
      {suggestion && (
        <button type="button" onClick={() => adopt(suggestion)}>
          Try <code>{suggestion}</code>
        </button>
      )}
    </div>
  );
}

export function RemoveDialog({ pattern: first = '' }: { pattern?: string }): VNode {
  const [text, setText] = useState(first);
  async function run(typed: string): Promise<Notice> {
    if (typed.trim() === '') throw new Error('Type a pattern, such as /archive/*.');
    const { pattern, removed } = await ask<{ pattern: string; removed: number }>('ui/remove', { body: { pattern: typed } });
    const text =
      removed > 0 ? `Removed ${plural(removed, 'URL')} from the queue.` : 'No waiting URL matched. The rule holds for those found later.';
    return { text, undo: () => undo(pattern) };
  }
  return (
    <Dialog title="Remove from the queue" action={{ label: 'Remove', look: 'danger', run }}>
      <p>URLs that match leave the queue, and so do any that are found later. Fetched pages stay. You can undo it under Rules in force.</p>
      <input
        name="text"
        aria-label="Pattern"
        placeholder="example.org/archive/*"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <p>
        <code>*</code> stands for any characters. A pattern that starts with <code>/</code> matches paths on every host.
      </p>
      <Preview pattern={text.trim()} adopt={setText} />
    </Dialog>
  );
}

function exceptionsOf({ exceptions }: RulesInForce['removals'][number]): string {
  const named = exceptions.slice(0, EXCEPTIONS_SHOWN).map(({ url, below }) => shortUrl(url) + (below ? '*' : ''));
  const more = exceptions.length - named.length;
  return named.length > 0 ? `, except ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}` : '';
}

export function RulesDialog(): VNode {
  const rules = useRemote<RulesInForce>('ui/rules');
  async function lift(pattern: string): Promise<void> {
    await attempt(undo(pattern));
    rules.retry();
  }
  const row = (pattern: string, meaning: string, button?: VNode): VNode => (
    <li key={meaning + pattern}>
      <span>
        <code>{pattern}</code>
        <small>{meaning}</small>
      </span>
      {button}
    </li>
  );
  function list({ removals, include, exclude }: RulesInForce): VNode {
    const rows = [
      ...removals.toReversed().map((removal) =>
        row(
          removal.pattern,
          `Removed${exceptionsOf(removal)}`,
          <button type="button" onClick={() => lift(removal.pattern)}>
            Undo
          </button>,
        ),
      ),
      ...exclude.map((pattern) => row(pattern, 'Never fetched, by --exclude')),
      ...include.map((pattern) => row(pattern, 'Only these are fetched, by --include')),
    ];
    return rows.length > 0 ? <ul class="rules">{rows}</ul> : <p>No rule keeps any URL out, beyond the scope and robots.txt.</p>;
  }
  return (
    <Dialog title="Rules in force">
      <Await remote={rules}>{list}</Await>
    </Dialog>
  );
}
