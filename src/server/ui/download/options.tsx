// An export's options as a form. They come from the table that gives the command its flags, so a new one is offered at once.
import type { VNode } from 'preact';
import { ALL_FIELDS, DEFAULT_FIELDS } from '../../../export/fields.ts';
import type { ExportKind, ExportOption } from '../../../export/kinds.ts';
import { offeredOptions } from '../../downloads/orders.ts';
import type { ExportOrder } from '../../downloads/shapes.ts';
import { linkTo } from '../state/route.ts';
import { useShared } from '../state/shared.ts';
import { taughtSchema } from '../teach/lesson.ts';

export type Values = ExportOrder['options'];

/** For those who have not read the flags. Any other option goes by its name and its help. */
const WORDING: Record<string, [label: string, example?: string]> = {
  only: ['Only these pages', '/blog/ /news/*'],
  since: ['Only what changed since', '7d, or 2025-01-31'],
  fields: ['Columns'],
  content: ['The content is', 'main'],
  omit: ['Leave out of the content', '.ad, .related'],
  key: ['Pair records by', 'sku'],
  size: ['Characters in a chunk', '2000'],
  part: ['Only this share', '1/4'],
  unique: ['Leave out duplicates'],
  indexable: ['Leave out duplicates and noindex pages'],
  formulaGuard: ["In CSV, put ' before what a spreadsheet would run"],
};
const COMMON = ['schema', 'fields', 'only', 'since', 'unique', 'size'];

interface OptionProps {
  name: string;
  option: ExportOption;
  value: Values[string] | undefined;
  set(value: Values[string] | undefined): void;
}

function SchemaOption({ value, set }: OptionProps): VNode {
  const taught = useShared(taughtSchema);
  return (
    <div class="wide schema">
      <label>
        Schema
        <input type="file" accept=".json,.jsonc" onChange={async ({ currentTarget }) => set(await currentTarget.files?.[0]?.text())} />
      </label>
      {taught ? (
        <label class="tick">
          <input type="checkbox" checked={value === taught} onChange={() => set(value === taught ? undefined : taught)} /> Use the one that
          you taught
        </label>
      ) : (
        <small>
          Choose a file, or <a href={linkTo('teach')}>make one by pointing</a>.
        </small>
      )}
    </div>
  );
}

/** A page's fields are ticked. What else was typed, such as `product.price`, stays. */
function PageFields(props: OptionProps): VNode {
  const { value = DEFAULT_FIELDS.join(', '), set } = props;
  const names: string[] = String(value).match(/[^\s,]+/g) ?? [];
  const toggle = (name: string): void =>
    set((names.includes(name) ? names.filter((other) => other !== name) : [...names, name]).join(', '));
  return (
    <div class="wide">
      <label>
        Columns
        <input value={String(value)} onInput={({ currentTarget }) => set(currentTarget.value)} />
      </label>
      <div class="ticks">
        {ALL_FIELDS.map((name) => (
          <label key={name} class="tick">
            <input type="checkbox" checked={names.includes(name)} onChange={() => toggle(name)} /> {name}
          </label>
        ))}
      </div>
    </div>
  );
}

function PlainOption({ name, option: { takes, help, negated = undefined }, value, set }: OptionProps): VNode {
  const [label, example] = WORDING[name] ?? [takes ? name : help];
  if (takes === undefined) {
    const isOn = Boolean(value ?? negated);
    return (
      <label class="tick wide">
        <input type="checkbox" checked={isOn} onChange={() => set(!isOn)} /> {label}
      </label>
    );
  }
  return (
    <label class={name === 'fields' ? 'wide' : undefined} title={help}>
      {label}
      <input placeholder={example} value={String(value ?? '')} onInput={({ currentTarget }) => set(currentTarget.value)} />
      {!example && <small>{help[0].toUpperCase() + help.slice(1)}</small>}
    </label>
  );
}

export function Options({ what, values, onChange }: { what: ExportKind; values: Values; onChange(values: Values): void }): VNode {
  function draw([name, option]: [string, ExportOption]): VNode {
    const View = name === 'schema' ? SchemaOption : name === 'fields' && what === 'pages' ? PageFields : PlainOption;
    const { [name]: value, ...others } = values;
    return (
      <View key={name} {...{ name, option, value }} set={(next) => onChange(next === undefined ? others : { ...others, [name]: next })} />
    );
  }
  const offered = offeredOptions(what);
  const common = COMMON.flatMap((name) => offered.filter(([other]) => other === name));
  const rare = offered.filter((entry) => !common.includes(entry));
  return (
    <>
      <div class="options">{common.map(draw)}</div>
      {rare.length > 0 && (
        <details>
          <summary>More options</summary>
          <div class="options">{rare.map(draw)}</div>
        </details>
      )}
    </>
  );
}

/** Undefined while an option that the export needs is missing. */
export function orderOf(what: ExportKind, values: Values): ExportOrder | undefined {
  const given = Object.entries(values).flatMap(([name, value]) => {
    if (typeof value !== 'string') return [[name, value]];
    return value.trim() === '' ? [] : [[name, name === 'only' ? value.trim().split(/\s+/) : value.trim()]];
  });
  const options = Object.fromEntries(given);
  return offeredOptions(what).every(([name, { required }]) => !required || name in options) ? { export: what, options } : undefined;
}
