import { Piscina, transferableSymbol, valueSymbol } from 'piscina';
import { type ParseJob, parse } from './parse.ts';
import { asBuffer, movable, toParcel } from './transfer.ts';

export default function parseInThread(job: ParseJob): unknown {
  const { exchange } = job;
  const wire = asBuffer(exchange.wire);
  const parsed = parse({
    ...job,
    exchange: { ...exchange, wire, body: exchange.body === exchange.wire ? wire : asBuffer(exchange.body) },
  });
  const parcel = toParcel(parsed);
  return Piscina.move({ [transferableSymbol]: movable(parcel.records.response), [valueSymbol]: parcel } as never);
}
