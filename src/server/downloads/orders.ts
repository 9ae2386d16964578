// Which exports and options can be ordered over HTTP. The Download screen is drawn from this too.
import { UsageError } from '../../base/errors.ts';
import { checkExport, EXPORTS, type ExportKind, type ExportOption } from '../../export/kinds.ts';
import type { ExportOrder } from './shapes.ts';

const optionsOf = (what: ExportKind): Record<string, ExportOption | undefined> => EXPORTS[what].options;

export const isFolder = (what: ExportKind): boolean => optionsOf(what).out?.takes === 'dir';
export const isTable = (what: ExportKind): boolean => optionsOf(what).format !== undefined;

/** No order may name a path on the server. A schema comes as its text. */
export function offeredOptions(what: ExportKind): [name: string, option: ExportOption][] {
  return Object.entries<ExportOption>(EXPORTS[what].options).filter(
    ([name, { takes }]) => name === 'schema' || (name !== 'format' && takes !== 'file' && takes !== 'dir'),
  );
}

export function checkOrder({ export: what, options }: ExportOrder): void {
  checkExport(what, { ...options, out: 'given by the server' });
  const refused = Object.keys(options).find((name) => !offeredOptions(what).some(([offered]) => offered === name));
  if (refused !== undefined) throw new UsageError(`A download takes no "${refused}".`);
  if (options.since === 'last') throw new UsageError('A download has no "last". Give a time, or a duration such as 7d.');
}
