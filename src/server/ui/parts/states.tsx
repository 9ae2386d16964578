// What stands in for content that is not there: not yet, not at all, or not now.
import type { ComponentChildren, VNode } from 'preact';
import type { Remote } from '../state/client.ts';
import { Icon, type IconName } from './icon.tsx';

export function Empty({ icon = 'check', title, children }: { icon?: IconName; title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** The `excuse` appears only once the wait is long. */
export function Loading({ excuse }: { excuse?: string }): VNode {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
      {excuse && <p>{excuse}</p>}
    </div>
  );
}

export function Failure({ error, retry }: { error: string; retry(): void }): VNode {
  return (
    <div class="empty failure" role="alert">
      <Icon name="problems" />
      <p>{error}</p>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

interface AwaitProps<Value> {
  remote: Remote<Value>;
  excuse?: string;
  children(value: Value): VNode;
}

export function Await<Value>({ remote: { value, error, retry }, excuse, children }: AwaitProps<Value>): VNode {
  if (value !== undefined) return children(value);
  return error ? <Failure error={error} retry={retry} /> : <Loading excuse={excuse} />;
}

export const INDEXING = 'The index is catching up with the crawl. The first time takes the longest.';
