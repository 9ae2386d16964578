import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface EntryProps {
  text: string;
  onEnter(text: string): void;
  /** It takes the keyboard when this turns true. */
  isFocused?: boolean;
  'aria-label': string;
  placeholder?: string;
  class?: string;
}

/** A field whose text is taken once it is left, or on Enter. What arrives from the server meanwhile does not disturb the typing. */
export function Entry({ text, onEnter, isFocused, ...rest }: EntryProps): VNode {
  const input = useRef<HTMLInputElement>(null);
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
    if (value.trim() !== text) onEnter(value.trim());
  }
  return (
    <input
      {...rest}
      ref={input}
      dir="auto"
      onBlur={({ currentTarget }) => take(currentTarget)}
      onKeyDown={({ key, isComposing, currentTarget }) => key === 'Enter' && !isComposing && currentTarget.blur()}
    />
  );
}
