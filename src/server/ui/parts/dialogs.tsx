import { type ComponentChildren, cloneElement, type VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { Shared, useShared } from '../state/shared.ts';

const NOTICE_LIFE = { plain: 6000, withUndo: 15_000 };

export interface Notice {
  text: string;
  /** Returns what to announce next. */
  undo?(): Promise<string>;
}

const shown = new Shared<VNode | null>(null);
const notice = new Shared<Notice | null>(null);

let dialogsShown = 0;

/** A dialog says that it has closed a frame later. The next may be shown by then, so each gets an element of its own. */
export const show = (dialog: VNode): void => shown.set(cloneElement(dialog, { key: ++dialogsShown }));

export function announce(news: string | Notice): void {
  const current = typeof news === 'string' ? { text: news } : news;
  notice.set(current);
  setTimeout(() => notice.value === current && notice.set(null), current.undo ? NOTICE_LIFE.withUndo : NOTICE_LIFE.plain);
}

/** Announces what `work` returns, or why it failed. */
export const attempt = (work: Promise<string>): Promise<void> => work.catch(messageOf).then(announce);

export function Overlays(): VNode {
  const current = useShared(notice);
  const undo = current?.undo;
  return (
    <>
      {useShared(shown)}
      <output>
        {current && (
          <span class="notice">
            {current.text}
            {undo && (
              <button type="button" onClick={() => attempt(undo())}>
                Undo
              </button>
            )}
          </span>
        )}
      </output>
    </>
  );
}

interface DialogProps {
  title: string;
  /** `run` gets the text of the dialog's field, and returns what to announce. */
  action?: { label: string; look: string; run(text: string): Promise<string | Notice> };
  children: ComponentChildren;
}

export function Dialog({ title, action, children }: DialogProps): VNode {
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
    <dialog ref={dialog} aria-label={title} onClose={({ currentTarget }) => currentTarget.isConnected && shown.set(null)}>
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

const SHORTCUTS = [
  ['1 2 3 4 5 6', 'Go to a screen'],
  ['/', 'Search, or filter this list'],
  ['j k', 'Next and previous row'],
  ['Enter', 'Open the row'],
  ['[ ]', 'Previous and next tab'],
  ['Esc', 'Close the page or the dialog'],
  ['p', 'Pause or resume the host'],
  ['x', 'Remove the host, or a pattern'],
  ['r', 'Reload the list and the open page'],
  ['w', 'Ask why a URL was not fetched'],
  ['n u', 'Teach: next page, and undo'],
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
