// A stored page to point at, beside the fields that were pointed at, above the records that they give.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { Field, Highlight, Learnt, Lesson, Mark, ShownPage } from '../../lesson-shapes.ts';
import { formatCount, plural, shortUrl } from '../format.ts';
import { announce } from '../parts/dialogs.tsx';
import { Await, Empty } from '../parts/states.tsx';
import { ask, type Remote } from '../state/client.ts';
import { useKeys } from '../state/keys.ts';
import { go, linkTo, linkWith } from '../state/route.ts';
import { FIELD_COLOURS } from './colours.ts';
import { FieldCard } from './field-card.tsx';
import { canUndo, freeName, type Learning, lesson, markField, revise, startOver, undo } from './lesson.ts';
import { Records } from './records.tsx';
import { Stage } from './stage.tsx';

/** Fewer like elements than this are no reason to suggest a list. */
const FEWEST_LISTED = 3;

function highlightsOf({ fields }: Lesson, learnt: Learnt | undefined): Highlight[] {
  const values = (learnt?.found ?? []).map(({ field, nodes }) => ({
    label: field,
    colour: fields.findIndex(({ name }) => name === field),
    nodes,
  }));
  return [{ label: '', colour: null, nodes: learnt?.records ?? [] }, ...values.filter(({ colour }) => colour >= 0)];
}

async function addField(mark: Mark): Promise<string> {
  const { name: guessed, kind, text } = await ask<Pick<Field, 'name' | 'kind'> & Pick<Mark, 'text'>>('ui/teach/guess', { body: mark });
  const name = freeName(guessed || 'field');
  revise({ fields: [...lesson.value.fields, { name, kind, several: false, marks: [{ ...mark, text }] }] });
  return name;
}

function ListAdvice({ isList, listed }: { isList: boolean; listed: number }): VNode | null {
  if (isList && listed === 0)
    return <p class="banner">No element that repeats on this page holds all these fields, so it counts as one record.</p>;
  if (isList || listed < FEWEST_LISTED) return null;
  return (
    <p class="advice">
      This page has {formatCount(listed)} like it.
      <button type="button" onClick={() => revise({ isList: true })}>
        Take them all
      </button>
    </p>
  );
}

interface WorkbenchProps {
  url: string;
  shown: Remote<ShownPage>;
  taught: Lesson;
  learning: Learning;
}

export function Workbench({ url, shown, taught, learning: { learnt, isForPage, isCurrent = false, error } }: WorkbenchProps): VNode {
  const { fields, isList } = taught;
  const page = shown.value;
  const [isPlain, setPlain] = useState(false);
  const [wanted, arm] = useState<string>();
  const [newest, setNewest] = useState<string>();
  const armed = fields.find(({ name }) => name === wanted)?.name;
  const here = isForPage ? learnt : undefined;
  const urls = learnt?.sample.urls ?? [];
  const next = urls.length > 1 || urls[0] !== url ? urls[(urls.indexOf(url) + 1) % urls.length] : undefined;
  useKeys({ Escape: () => arm(undefined), u: undo, n: () => next && go(linkWith({ url: next })) });

  useEffect(() => setNewest(undefined), [url]);

  function onPick({ url, version }: ShownPage, node: number, text: string | undefined): void {
    const mark = { url, version, node, text };
    if (armed === undefined) addField(mark).then(setNewest, (fault) => announce(messageOf(fault)));
    else markField(armed, mark);
    arm(undefined);
  }

  return (
    <div class="workbench">
      <section class="card stage">
        <header>
          <a class="url" href={linkTo('teach')} title="Choose another page">
            {shortUrl(url)}
          </a>
          <label title="Without its styles, nothing on a page is hidden or covered">
            <input type="checkbox" checked={isPlain} onChange={() => setPlain(!isPlain)} /> Plain
          </label>
          {next && (
            <button type="button" onClick={() => go(linkWith({ url: next }))}>
              Next page <kbd>n</kbd>
            </button>
          )}
        </header>
        <Await remote={shown}>
          {(drawn) => (
            <Stage
              page={drawn}
              isPlain={isPlain}
              highlights={highlightsOf(taught, here)}
              onPick={(node, text) => onPick(drawn, node, text)}
              onEscape={() => arm(undefined)}
            />
          )}
        </Await>
        <footer class={armed && 'armed'}>
          {armed ? (
            <span>
              Click the right value of <b>{armed}</b>. <kbd>Esc</kbd> cancels.
            </span>
          ) : (
            <span>Click a value to make it a field, or drag over a part of one.</span>
          )}
          {page && page.missingStyles > 0 && (
            <span title="To fetch them, tick “Keep images, styles and scripts” under Options. Then reload.">
              {plural(page.missingStyles, 'style sheet')} not stored
            </span>
          )}
        </footer>
      </section>

      <section class="card lesson" aria-label="Fields">
        <header>
          <select aria-label="Records on a page" value={String(isList)} onChange={() => revise({ isList: !isList })}>
            <option value="false">One record a page</option>
            <option value="true">A list of records</option>
          </select>
          <span class="actions">
            {canUndo() && (
              <button type="button" onClick={undo}>
                Undo
              </button>
            )}
            {fields.length > 0 && (
              <button type="button" onClick={startOver}>
                Clear
              </button>
            )}
          </span>
        </header>
        {error && (
          <p class="banner" role="alert">
            {error}
          </p>
        )}
        {here && isCurrent && <ListAdvice isList={isList} listed={here.listed} />}
        {fields.length === 0 && (
          <Empty icon="teach" title="Point at what you want">
            Click the title, the price or a picture, and name each. On a list, one of its records is enough.
          </Empty>
        )}
        <ul>
          {page &&
            fields.map((field, i) => (
              <FieldCard
                key={i}
                {...{ field, page, isList }}
                colour={FIELD_COLOURS[i % FIELD_COLOURS.length]}
                found={here?.found.find((one) => one.field === field.name) ?? (isCurrent ? null : undefined)}
                misses={learnt?.misses.filter((miss) => miss.field === field.name) ?? []}
                isNew={field.name === newest}
                isArmed={field.name === armed}
                arm={() => arm(field.name === armed ? undefined : field.name)}
              />
            ))}
        </ul>
      </section>

      {learnt?.schema && <Records learnt={learnt} url={url} isCurrent={isCurrent} />}
    </div>
  );
}
