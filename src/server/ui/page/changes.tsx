// A version of a page against the one before: its values, old and new, and its Markdown line by line.
import type { VNode } from 'preact';
import type { Difference, DiffLine, ValueChange } from '../../shapes.ts';
import { formatMoment } from '../format.ts';
import { Await, Empty } from '../parts/states.tsx';
import { useRemote } from '../state/client.ts';
import { withQuery } from '../state/route.ts';

const NONE = <span class="faint">none</span>;

export const Old = ({ old }: ValueChange): VNode => (old === null ? NONE : <del dir="auto">{old}</del>);
export const New = (value: ValueChange): VNode => (value.new === null ? NONE : <ins dir="auto">{value.new}</ins>);

function Line({ change, pieces }: DiffLine): VNode {
  const Marked = change === 'removed' ? 'del' : 'ins';
  return (
    <li class={change}>
      <p dir="auto">{pieces.map(({ text, isMarked }, i) => (isMarked ? <Marked key={i}>{text}</Marked> : text))}</p>
    </li>
  );
}

function Compared({ from, to, values, lines, cut }: Difference): VNode {
  if (from === null) return <Empty icon="pages" title="This is the first version" />;
  if (values.length + lines.length === 0) return <Empty title="It is as it was before it failed" />;
  return (
    <>
      <p class="faint">
        The page at {formatMoment(from)} against the page at {formatMoment(to)}.
      </p>
      {values.length > 0 && (
        <table class="values">
          <thead>
            <tr>
              <th>Field</th>
              <th>Old</th>
              <th>New</th>
            </tr>
          </thead>
          <tbody>
            {values.map((value) => (
              <tr key={value.field}>
                <th>{value.field}</th>
                <td>
                  <Old {...value} />
                </td>
                <td>
                  <New {...value} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {lines.length > 0 && (
        <ol class="diff" aria-label="Changes to the text">
          {lines.map((line, i) => (
            <Line key={i} {...line} />
          ))}
        </ol>
      )}
      {cut && (
        <p class="banner">
          There is more. <code>dragline diff</code> gives all of it.
        </p>
      )}
    </>
  );
}

export function Changes({ url, version }: { url: string; version: number }): VNode {
  return <Await remote={useRemote<Difference>(withQuery('ui/difference', { url, version }))}>{(found) => <Compared {...found} />}</Await>;
}
