import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { Overview } from '../../shapes.ts';
import { formatCount, plural, type Tone } from '../format.ts';
import { announce, Dialog, show } from '../parts/dialogs.tsx';
import { Icon, type IconName } from '../parts/icon.tsx';
import { Badge } from '../parts/labels.tsx';
import { ask } from '../state/client.ts';
import { CommandLine, OptionFields, useChoices } from './options.tsx';

const LOOKS: Record<Overview['run']['state'], [label: string, tone: Tone]> = {
  running: ['Running', 'good'],
  waiting: ['Waiting', 'info'],
  frozen: ['Frozen', 'bad'],
  stopped: ['Stopped', 'warn'],
  finished: ['Finished', 'quiet'],
  unknown: ['No answer', 'bad'],
};
/** A short run may begin and end between two looks at the state, so a button does not wait for a change for longer. */
const LONGEST_WAIT = { stop: 10_000, resume: 1500 };

function describe({ run, status, othersQueued, isLast, where }: Overview): string {
  const counts = [`${plural(status.fetched, 'page')} fetched`];
  if (status.queued > 0) counts.push(`${formatCount(status.queued)} queued`);
  else if (othersQueued > 0) counts.push(`${plural(othersQueued, 'other URL')} queued`);
  if (run.state === 'unknown') return String(run.stateDetail);
  const closed = isLast && `the server has ended with the crawl: "dragline serve${where}" brings it back`;
  return [run.stateDetail, counts.join(', '), closed].filter(Boolean).join(' · ');
}

function OptionsDialog({ crawl }: { crawl: Overview }): VNode {
  const choices = useChoices(crawl.settings);
  async function run(): Promise<string> {
    await ask('ui/resume', { body: { choices: choices.changed } });
    return 'The crawl goes on.';
  }
  return (
    <Dialog title="Go on with other options" action={{ label: 'Resume', look: 'primary', run }}>
      <p>Wider options bring back the links that were left out. No page is fetched twice.</p>
      <OptionFields choices={choices} />
      <CommandLine where={crawl.where} urls={[]} changed={choices.changed} />
    </Dialog>
  );
}

function Buttons({ crawl }: { crawl: Overview }): VNode {
  const { state } = crawl.run;
  const isAlive = state === 'running' || state === 'waiting';
  const [isBusy, setBusy] = useState(false);
  useEffect(() => setBusy(false), [isAlive]);

  async function order(action: 'stop' | 'resume', body: object): Promise<void> {
    setBusy(true);
    try {
      await ask(`ui/${action}`, { body });
      setTimeout(() => setBusy(false), LONGEST_WAIT[action]);
    } catch (error) {
      announce(messageOf(error));
      setBusy(false);
    }
  }
  const button = (label: string, icon: IconName, title: string, run: () => void, look?: string): VNode => (
    <button key={label} type="button" class={look} title={title} disabled={isBusy} onClick={run}>
      <Icon name={icon} /> {label}
    </button>
  );
  const command = `dragline crawl${crawl.where}`;
  if (isAlive)
    return <span class="actions">{button('Stop', 'stop', 'Nothing is lost, and it can be resumed', () => order('stop', {}))}</span>;
  return (
    <span class="actions">
      {button('Options', 'options', 'Go on with other options', () => show(<OptionsDialog crawl={crawl} />))}
      {button('Refresh', 'refresh', `Look for changes: ${command} --refresh`, () => order('resume', { refresh: true }))}
      {state === 'stopped' && button('Resume', 'resume', command, () => order('resume', {}), 'primary')}
    </span>
  );
}

/** Above every screen: whether the crawl runs, and the means to change that. */
export function RunBar({ crawl }: { crawl: Overview }): VNode {
  const { state } = crawl.run;
  const [label, tone] = LOOKS[state];
  const isSteerable = state !== 'unknown' && state !== 'frozen' && !crawl.isLast;
  return (
    <section class={`run ${tone}`} aria-label="The crawl's state">
      <span role="status">
        <Badge tone={tone}>
          <i class="dot" /> {label}
        </Badge>
      </span>
      <p>{describe(crawl)}</p>
      {isSteerable && <Buttons crawl={crawl} />}
    </section>
  );
}
