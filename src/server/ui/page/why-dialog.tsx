import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Fate } from '../../shapes.ts';
import type { Tone } from '../format.ts';
import { Dialog } from '../parts/dialogs.tsx';
import { Address, Badge } from '../parts/labels.tsx';
import { Await } from '../parts/states.tsx';
import { meaningOf } from '../reasons.ts';
import { useRemote } from '../state/client.ts';
import { linkToPage, withQuery } from '../state/route.ts';
import { VERDICTS } from './trail.tsx';

const TYPING_PAUSE = 250;
const TONES: Record<Fate['state'], Tone> = { fetched: 'good', queued: 'info', failed: 'bad', skipped: 'warn', unknown: 'quiet' };

function Fates({ fates }: { fates: Fate[] }): VNode {
  return (
    <ul>
      {fates.map(({ url, state, reason, detail }) => (
        <li key={url}>
          <a href={linkToPage(url, { view: 'why' })} onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}>
            <Badge tone={TONES[state]}>{state}</Badge>
            <span class="url">
              <Address url={url} />
            </span>
            <small>{[reason ? meaningOf(reason) || reason : VERDICTS[state], detail].filter(Boolean).join(': ')}</small>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function WhyDialog({ typed: given = '' }: { typed?: string }): VNode {
  const [typed, setTyped] = useState(given);
  const [q, setQ] = useState(given);
  useEffect(() => {
    const timer = setTimeout(() => setQ(typed.trim()), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [typed]);
  const fates = useRemote<Fate[]>(q ? withQuery('ui/whereabouts', { q }) : null);
  return (
    <Dialog title="Why was it not fetched?">
      <input
        aria-label="A URL, a path or a word of one"
        placeholder="A URL, a path or a word of one"
        dir="auto"
        maxLength={1000}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <div class="fates">{q && <Await remote={fates}>{(found) => <Fates fates={found} />}</Await>}</div>
    </Dialog>
  );
}
