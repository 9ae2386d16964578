import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { plural } from '../format.ts';
import { ask } from '../state/client.ts';
import { Shared, useShared } from '../state/shared.ts';

const NOTICE_LIFE = 4000;

const shown = new Shared<VNode | null>(null);
const notice = new Shared<{ text: string } | null>(null);

export const show = (dialog: VNode): void => shown.set(dialog);

export function announce(text: string): void {
  const current = { text };
  notice.set(current);
  setTimeout(() => notice.value === current && notice.set(null), NOTICE_LIFE);
}

export function Overlays(): VNode {
  const current = useShared(notice);
  return (
    <>
      {useShared(shown)}
      <output>{current && <span class="notice">{current.text}</span>}</output>
    </>
  );
}

interface DialogProps {
  title: string;
  /** `run` gets the text of the dialog's field, and returns what to announce. */
  action?: { label: string; look: string; run(text: string): Promise<string> };
  children: ComponentChildren;
}

function Dialog({ title, action, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [{ busy, error }, setProgress] = useState<{ busy?: boolean; error?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();

  async function submit(event: Event, form: HTMLFormElement): Promise<void> {
    event.preventDefault();
    if (!action || busy) return;
    setProgress({ busy: true });
    try {
      announce(await action.run(String(new FormData(form).get('text'))));
      close();
    } catch (fault) {
      setProgress({ error: messageOf(fault) });
    }
  }
  return (
    <dialog ref={dialog} aria-label={title} onClose={() => shown.set(null)}>
      <form
        onSubmit={(event) => submit(event, event.currentTarget)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event, event.currentTarget)}
      >
        <h2>{title}</h2>
        {children}
        {error && <p role="alert">{error}</p>}
        <footer>
          <button type="button" onClick={close}>
            {action ? 'Cancel' : 'Close'} <kbd>Esc</kbd>
          </button>
          {action && (
            <button type="submit" class={action.look} disabled={busy}>
              {action.label} <kbd>Ctrl Enter</kbd>
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

export function AddDialog({ urls = '' }: { urls?: string }): VNode {
  async function run(text: string): Promise<string> {
    const lines = text.split('\n').filter((line) => line.trim() !== '');
    const { accepted } = await ask<{ accepted: number }>('api/urls', { body: { urls: lines } });
    return `Added ${plural(accepted, 'seed')}.`;
  }
  return (
    <Dialog title="Add URLs" action={{ label: 'Add', look: 'primary', run }}>
      <p>One a line. Each becomes a seed, and widens the scope.</p>
      <textarea name="text" aria-label="URLs" rows={6} required placeholder="https://example.org/docs/" defaultValue={urls} />
      <p>
        A new host that is added here gets no logins or headers, and may not have a private address. For those, use{' '}
        <code>dragline add</code>.
      </p>
    </Dialog>
  );
}

export function RemoveDialog({ pattern = '' }: { pattern?: string }): VNode {
  async function run(text: string): Promise<string> {
    const { removed } = await ask<{ removed: number }>('ui/remove', { body: { pattern: text } });
    return `Removed ${plural(removed, 'URL')} from the queue.`;
  }
  return (
    <Dialog title="Remove from the queue" action={{ label: 'Remove', look: 'danger', run }}>
      <p>URLs that match leave the queue, and so do any that are found later. Fetched pages stay, and adding a URL brings it back.</p>
      <input name="text" aria-label="Pattern" required placeholder="https://example.org/archive/*" defaultValue={pattern} />
      <p>
        <code>*</code> stands for any characters. A pattern that starts with <code>/</code> matches paths on every host.
      </p>
    </Dialog>
  );
}

const SHORTCUTS = [
  ['1 2 3 4', 'Go to a screen'],
  ['/', 'Search, or filter this list'],
  ['j k', 'Next and previous row'],
  ['Enter', 'Open the row'],
  ['[ ]', 'Previous and next tab'],
  ['Esc', 'Close the page or the dialog'],
  ['p', 'Pause or resume the host'],
  ['x', 'Remove the host, or a pattern'],
  ['r', 'Reload the list'],
  ['a', 'Add URLs'],
  ['t', 'Light or dark'],
  ['?', 'This list'],
];

export function ShortcutsDialog(): VNode {
  return (
    <Dialog title="Keyboard shortcuts">
      <dl class="shortcuts">
        {SHORTCUTS.map(([keys, meaning]) => (
          <div key={keys}>
            <dt>{meaning}</dt>
            <dd>
              {keys.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
