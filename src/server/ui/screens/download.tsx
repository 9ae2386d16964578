import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { EXPORTS, type ExportKind } from '../../../export/kinds.ts';
import { isFolder, isTable } from '../../downloads/orders.ts';
import { DownloadButton } from '../download/button.tsx';
import { discard, downloads, watch } from '../download/jobs.ts';
import { Options, orderOf, type Values } from '../download/options.tsx';
import { DownloadItem } from '../download/tray.tsx';
import { linkTo, useRoute } from '../state/route.ts';
import { useShared } from '../state/shared.ts';
import { taughtSchema } from '../teach/lesson.ts';

const KINDS = Object.keys(EXPORTS) as ExportKind[];
const TITLES: Record<string, string | undefined> = { wacz: 'Web archive', llms: 'llms.txt' };

const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);
const titleOf = (what: ExportKind): string => TITLES[what] ?? capitalised(what);

function OrderForm({ what }: { what: ExportKind }): VNode {
  const [values, setValues] = useState<Values>(what === 'records' && taughtSchema.value ? { schema: taughtSchema.value } : {});
  return (
    <section class="card order" aria-label="Options">
      <h2>{titleOf(what)}</h2>
      <p class="faint">
        {capitalised(EXPORTS[what].summary)}.{isFolder(what) && ' It comes as a ZIP file.'}
      </p>
      <Options what={what} values={values} onChange={setValues} />
      <DownloadButton label="Download" look="primary" order={orderOf(what, values)} hasFormat={isTable(what)} />
    </section>
  );
}

export function DownloadScreen(): VNode {
  const asked = useRoute().params.what;
  const what = KINDS.find((kind) => kind === asked) ?? KINDS[0];
  const made = useShared(downloads).filter(({ state }) => state === 'ready');
  useEffect(() => void watch(), []);
  return (
    <div class="screen flowing">
      <header>
        <h1>Download</h1>
        <span class="faint">Each list also has its own button, at its foot.</span>
      </header>
      <div class="exports">
        <nav class="card" aria-label="Exports">
          {KINDS.map((kind) => (
            <a key={kind} href={linkTo('download', { what: kind })} aria-current={kind === what}>
              {titleOf(kind)}
              <small>{EXPORTS[kind].summary}</small>
            </a>
          ))}
        </nav>
        <OrderForm key={what} what={what} />
        {made.length > 0 && (
          <section class="card made">
            <header>
              <h2>Made in the last hour</h2>
            </header>
            <ul>
              {made.toReversed().map((download) => (
                <DownloadItem key={download.id} download={download} close={{ label: 'Delete from the server', run: discard }} />
              ))}
            </ul>
          </section>
        )}
      </div>
    </div>
  );
}
