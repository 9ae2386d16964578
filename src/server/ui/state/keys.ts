import { useEffect, useRef } from 'preact/hooks';

/** Binds keys for as long as the component is shown. They rest while a field or a dialog has the keyboard. */
export function useKeys(actions: Record<string, () => void>): void {
  const current = useRef(actions);
  current.current = actions;
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const typing = event.target instanceof Element && event.target.matches('input, textarea, select');
      if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
      if (!Object.hasOwn(current.current, event.key)) return;
      event.preventDefault();
      current.current[event.key]();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

export const focusedRow = (): Element | null => document.activeElement?.closest('[data-row]') ?? null;

/** Moves the focus along the rows of the list on the screen. An open page follows it. */
export function stepRows(step: 1 | -1): void {
  const rows = [...document.querySelectorAll('main [data-row]')];
  const current = focusedRow() ?? document.querySelector('main [data-row].open');
  const top = document.querySelector('main .scroller')?.getBoundingClientRect().top ?? 0;
  const row = current ? rows[rows.indexOf(current) + step] : rows.find((one) => one.getBoundingClientRect().top >= top);
  const link = row?.querySelector('a');
  link?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: 'nearest' });
  if (document.querySelector('.drawer') && link?.matches('.url, .named')) link.click();
}
