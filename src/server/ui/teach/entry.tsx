import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const TYPING_PAUSE = 400;

interface EntryProps {
  text: string;
  onEnter(text: string): void;
  /** It takes the keyboard when this turns true. */
  isFocused?: boolean;
  /** A pause in the typing counts as Enter. */
  isLive?: boolean;
  'aria-label': string;
  placeholder?: string;
  class?: string;
}

/** A field whose text is taken once it is left, or on Enter. What arrives from the server meanwhile does not disturb the typing. */
export function Entry({ text, onEnter, isFocused, isLive, ...rest }: EntryProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const shown = useRef('');
  useLayoutEffect(() => {
    if (input.current?.value === shown.current || document.activeElement !== input.current)
      (input.current as HTMLInputElement).value = text;
    shown.current = text;
  }, [text]);
  useLayoutEffect(() => {
    if (!isFocused) return;
    input.current?.focus();
    input.current?.select();
  }, [isFocused]);
  function take({ value }: HTMLInputElement): void {
    clearTimeout(timer.current);
    if (value.trim() !== text) onEnter(value.trim());
  }
  function onInput(field: HTMLInputElement): void {
    clearTimeout(timer.current);
    if (isLive && field.value.trim() !== '') timer.current = setTimeout(() => field.isConnected && take(field), TYPING_PAUSE);
  }
  return (
    <input
      {...rest}
      ref={input}
      dir="auto"
      onInput={({ currentTarget }) => onInput(currentTarget)}
      onBlur={({ currentTarget }) => take(currentTarget)}
      onKeyDown={({ key, isComposing, currentTarget }) => key === 'Enter' && !isComposing && currentTarget.blur()}
    />
  );
}
