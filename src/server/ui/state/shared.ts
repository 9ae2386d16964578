import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that any component may watch, and anything may set. */
export class Shared<Value> {
  private readonly watchers = new Set<(value: Value) => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value;
    for (const watcher of this.watchers) watcher(value);
  }

  watch(watcher: (value: Value) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }
}

export function useShared<Value>(shared: Shared<Value>): Value {
  const [, setValue] = useState(shared.value);
  useLayoutEffect(() => shared.watch(setValue), [shared]);
  return shared.value;
}
