// What has been pointed at so far, and what the server has made of it. The lesson lasts as long as the tab.
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { Field, Learnt, Lesson, Mark, ShownPage } from '../../lesson-shapes.ts';
import { ask } from '../state/client.ts';
import { Shared } from '../state/shared.ts';

const EMPTY: Lesson = { isList: false, fields: [] };

function remembered<Value>(key: string, preset: Value): Shared<Value> {
  const shared = new Shared<Value>(JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? preset);
  shared.watch((value) => sessionStorage.setItem(key, JSON.stringify(value)));
  return shared;
}

export const lesson: Shared<Lesson> = remembered('lesson', EMPTY);
/** The text of the schema that was learnt last, for the Download screen. */
export const taughtSchema: Shared<string | null> = remembered<string | null>('schema', null);

const earlier: Lesson[] = [];

export function revise(changes: Partial<Lesson>): void {
  earlier.push(lesson.value);
  lesson.set({ ...lesson.value, ...changes });
}

export const canUndo = (): boolean => earlier.length > 0;
export const undo = (): void => lesson.set(earlier.pop() ?? lesson.value);
export const startOver = (): void => revise({ ...EMPTY, match: undefined, readsAll: undefined });

/** A table's first column is `url`, and no two may share a name. */
export function freeName(wanted: string, own?: string): string {
  const taken = new Set(['url', ...lesson.value.fields.map(({ name }) => name).filter((name) => name !== own)]);
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
  return name;
}

export function changeField(name: string, changes: Partial<Field> | null): void {
  revise({ fields: lesson.value.fields.flatMap((field) => (field.name !== name ? [field] : changes ? [{ ...field, ...changes }] : [])) });
}

/** It takes the place of the page's last mark. In a list that may be another record's, so it stays unless it is `replaced`. */
export function markField(name: string, mark: Mark, replaced?: number | null): void {
  const { isList, fields } = lesson.value;
  const stays = ({ url, node }: Mark): boolean => url !== mark.url || (isList && node !== mark.node && node !== replaced);
  const marks = fields.find((field) => field.name === name)?.marks ?? [];
  changeField(name, { marks: [...marks.filter(stays), mark] });
}

export interface Learning {
  /** The last answer, which stays while the next is worked out. */
  learnt?: Learnt;
  /** Whether it was for this page. */
  isForPage?: boolean;
  isCurrent?: boolean;
  error?: string;
}

export function useLearning(taught: Lesson, page: ShownPage | undefined): Learning {
  const [last, setLast] = useState<{ taught: Lesson; page: ShownPage; learnt?: Learnt; error?: string }>();
  const isEmpty = taught.fields.length === 0;
  useEffect(() => {
    if (isEmpty) {
      taughtSchema.set(null);
      setLast(undefined);
    }
    if (isEmpty || !page) return;
    const stop = new AbortController();
    const body = { lesson: taught, opened: { url: page.url, version: page.version } };
    ask<Learnt>('ui/teach/learn', { body, signal: stop.signal }).then(
      (learnt) => {
        taughtSchema.set(learnt.schema);
        setLast({ taught, page, learnt });
      },
      (error) => stop.signal.aborted || setLast((before) => ({ taught, page, learnt: before?.learnt, error: messageOf(error) })),
    );
    return () => stop.abort();
  }, [taught, page]);
  if (isEmpty || !last) return {};
  const isForPage = last.page === page && !last.error;
  return { learnt: last.learnt, error: last.error, isForPage, isCurrent: isForPage && last.taught === taught };
}
