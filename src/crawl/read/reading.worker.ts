import { Piscina, transferableSymbol, valueSymbol } from 'piscina';
import { type ReadingJob, readResponse } from './reading.ts';
import { asBuffer, movable, toParcel } from './transfer.ts';

export default function read(job: ReadingJob): unknown {
  const { exchange } = job;
  const wire = asBuffer(exchange.wire);
  const reading = readResponse({
    ...job,
    exchange: { ...exchange, wire, body: exchange.body === exchange.wire ? wire : asBuffer(exchange.body) },
  });
  const parcel = toParcel(reading);
  return Piscina.move({ [transferableSymbol]: movable(parcel.records.response), [valueSymbol]: parcel } as never);
}
