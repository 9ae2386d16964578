import type { VNode } from 'preact';
import type { Addition } from '../../control/shapes.ts';
import { formatCount, plural } from '../format.ts';
import { Dialog } from '../parts/dialogs.tsx';
import { ask } from '../state/client.ts';

const FATES: Record<keyof Addition['known'], string> = {
  fetched: 'Fetched already',
  queued: 'Queued already',
  failed: 'Failed before, and tried again by Refresh',
  robots: 'Forbidden by robots.txt',
};

function describe({ added, known, overridden, restored }: Addition): string {
  const fates = Object.entries(FATES).map(([fate, words]) => [words, known[fate as keyof typeof FATES]] as const);
  const sentences = [
    added > 0 ? `Added ${plural(added, 'seed')}.` : overridden.length === 0 && 'Nothing new was added.',
    overridden.length > 0 && `Brought back ${plural(restored, 'page')}, removed by ${overridden.join(' and ')}.`,
    ...fates.map(([words, count]) => count > 0 && `${words}: ${formatCount(count)}.`),
  ];
  return sentences.filter(Boolean).join(' ');
}

export function AddDialog({ urls = '' }: { urls?: string }): VNode {
  const run = async (text: string): Promise<string> => describe(await ask('ui/add', { body: { urls: text } }));
  return (
    <Dialog title="Add URLs" action={{ label: 'Add', look: 'primary', run }}>
      <p>One a line. Each becomes a seed, and widens the scope. A folder also brings back what was removed from it.</p>
      <textarea name="text" aria-label="URLs" rows={6} spellcheck={false} placeholder="https://example.org/docs/" defaultValue={urls} />
      <p>
        A new host that is added here gets no logins or headers. For those, use <code>dragline add</code>.
      </p>
    </Dialog>
  );
}
