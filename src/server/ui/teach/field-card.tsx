import type { VNode } from 'preact';
import type { Field, FieldKind, Found, MarkMiss, ShownPage } from '../../lesson-shapes.ts';
import { shortUrl } from '../format.ts';
import { Icon } from '../parts/icon.tsx';
import { linkWith } from '../state/route.ts';
import { Entry } from './entry.tsx';
import { changeField, freeName, markField } from './lesson.ts';
import { written } from './records.tsx';

const KINDS: Record<FieldKind, string> = { text: 'Text', number: 'Number', date: 'Date', link: 'Link', picture: 'Picture' };

const MISSES: Record<MarkMiss['cause'], string> = {
  empty: 'No such value is at the mark on',
  outside: 'The mark lies in no record on',
  conflict: 'No rule fits the other marks and the one on',
};

interface FieldCardProps {
  field: Field;
  colour: string;
  page: ShownPage;
  isList: boolean;
  /** Undefined while it is being worked out, and null where the rule finds nothing. */
  found: Found | null | undefined;
  misses: MarkMiss[];
  isNew: boolean;
  /** The next click on the page is for this field. */
  isArmed: boolean;
  arm(): void;
}

export function FieldCard({ field, colour, page, isList, found, misses, isNew, isArmed, arm }: FieldCardProps): VNode {
  const { name, kind, several, marks } = field;
  const mark = (node: number | null, text?: string): void =>
    markField(name, { url: page.url, version: page.version, node, text }, found?.node);
  const value = written(found?.value);
  const isMarkedElsewhere = marks.some(({ url, node }) => url !== page.url && node !== null);
  return (
    <li class="field" style={{ '--tone': colour }} aria-label={name}>
      <div>
        <Entry
          aria-label="Name"
          class="name"
          text={name}
          isFocused={isNew}
          isLive
          onEnter={(typed) => changeField(name, { name: freeName(typed.slice(0, 90) || 'field', name) })}
        />
        <select
          aria-label="Kind"
          value={kind}
          onChange={({ currentTarget }) => changeField(name, { kind: currentTarget.value as FieldKind })}
        >
          {Object.entries(KINDS).map(([id, label]) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
        <button type="button" class="bare" aria-label="Delete" title="Delete this field" onClick={() => changeField(name, null)}>
          <Icon name="remove" />
        </button>
      </div>
      <Entry
        aria-label="Value"
        text={value}
        placeholder={found === undefined ? '…' : 'Nothing found on this page'}
        onEnter={(typed) => mark(found?.node ?? page.root.id, typed || undefined)}
      />
      <div class="actions">
        <button type="button" aria-pressed={isArmed} title="Click the right value on the page" onClick={arm}>
          Correct
        </button>
        {found?.wider && (
          <button type="button" title="Take the element around it" onClick={() => mark(found.wider)}>
            Wider
          </button>
        )}
        {!isList && value !== '' && isMarkedElsewhere && (
          <button type="button" title="This page has no such value" onClick={() => mark(null)}>
            Not here
          </button>
        )}
        <label title="Take the like values beside it too, such as tags">
          <input type="checkbox" checked={several} onChange={() => changeField(name, { several: !several })} /> Several
        </label>
      </div>
      {misses.map(({ url, cause }) => (
        <p key={url} role="alert">
          {MISSES[cause]} {url === page.url ? 'this page' : <a href={linkWith({ url })}>{shortUrl(url)}</a>}.
        </p>
      ))}
    </li>
  );
}
