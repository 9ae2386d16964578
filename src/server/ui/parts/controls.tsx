import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { formatBrief } from '../format.ts';
import { stepRows, useKeys } from '../state/keys.ts';
import { amend, go, useRoute } from '../state/route.ts';
import { Icon } from './icon.tsx';

const TYPING_PAUSE = 200;

/** A field that keeps its text in the address, under `param`. */
export function SearchBox({ param, label }: { param: string; label: string }): VNode {
  const value = useRoute().params[param] ?? '';
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useKeys({ '/': () => input.current?.select() });
  useEffect(() => {
    if (input.current && input.current.value.trim() !== value) input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);

  function onInput(): void {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => amend({ [param]: input.current?.value.trim() }), TYPING_PAUSE);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || !['Enter', 'Escape', 'ArrowDown'].includes(event.key)) return;
    event.preventDefault();
    input.current?.blur();
    if (event.key !== 'Escape') stepRows(1);
  }
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        dir="auto"
        placeholder={label}
        aria-label={label}
        maxLength={1000}
        onInput={onInput}
        onKeyDown={onKeyDown}
      />
      <kbd>/</kbd>
    </label>
  );
}

export interface Choice {
  label: string;
  link: string;
  chosen: boolean;
  count?: number;
}

interface ChoicesProps {
  name: string;
  look: 'tabs' | 'segments';
  choices: Choice[];
  /** Whether [ and ] step through them. */
  keyed?: boolean;
}

export function Choices({ name, look, choices, keyed = false }: ChoicesProps): VNode {
  const step = (by: number): void => go(choices.at((choices.findIndex(({ chosen }) => chosen) + by) % choices.length)?.link ?? '');
  useKeys(keyed ? { '[': () => step(-1), ']': () => step(1) } : {});
  return (
    <nav class={look} aria-label={name}>
      {choices.map(({ label, link, chosen, count }) => (
        <a key={label} href={link} aria-current={chosen}>
          {label}
          {count !== undefined && <small>{formatBrief(count)}</small>}
        </a>
      ))}
      {keyed && look === 'tabs' && (
        <span class="hint">
          <kbd>[</kbd> <kbd>]</kbd>
        </span>
      )}
    </nav>
  );
}
