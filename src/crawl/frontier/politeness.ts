import { Heap, type HeapItem } from './heap.ts';

export interface Manners {
  delay: number;
  ipDelay: number;
  connections: number;
  /** True for a host that neither delay applies to. The one that it asks for itself still does. */
  isExempt?(queue: BackQueue): boolean;
}

const NO_DELAYS = { delay: 0, ipDelay: 0 };

/** One host's queue, as far as politeness goes. */
export interface BackQueue extends HeapItem {
  readonly hostname: string;
  /** The address that it is reached at, or its name behind a proxy. It must not change while the queue is offered. */
  address: string;
  crawlDelay: number;
}

interface Address<Queue extends BackQueue> extends HeapItem {
  readonly queues: Heap<Queue>;
  /** When the address itself may next be asked. `readyAt` also waits for its first queue. */
  freeAt: number;
  inFlight: number;
}

/** A request that is in flight. */
export interface Ticket<Queue extends BackQueue> {
  readonly queue: Queue;
  readonly address: Address<Queue>;
  readonly startedAt: number;
}

/**
 * Decides who may be asked next: a heap of addresses, each with a heap of its hosts. No other class keeps a politeness clock.
 * Invariant: an address is in the heap exactly when it has a free connection and a queue that has been offered.
 */
export class Politeness<Queue extends BackQueue> {
  private readonly ready = new Heap<Address<Queue>>();
  private readonly addresses = new Map<string, Address<Queue>>();
  /** By name, so that a host's `http` and `https` queues share one pause. */
  private readonly hostFreeAt = new Map<string, number>();
  /** Requests that had to wait for an address that they share with another host. */
  waitsForSharedAddress = 0;

  constructor(private readonly manners: Manners) {}

  /** When the next request may start. */
  nextAt(): number {
    return this.ready.first()?.readyAt ?? Number.POSITIVE_INFINITY;
  }

  freeAt(queue: Queue): number {
    return this.hostFreeAt.get(queue.hostname) ?? 0;
  }

  /** The queue has something to send. It goes behind those that were waiting before `now`. */
  offer(queue: Queue, now: number): void {
    if (queue.slot >= 0) return;
    const address = this.addressOf(queue);
    queue.readyAt = Math.max(now, this.freeAt(queue));
    address.queues.place(queue);
    this.reschedule(address);
  }

  /** An offered queue goes before the others at its address, if its own pause has run out by then. */
  putFirst(queue: Queue): void {
    if (queue.slot < 0) return;
    const address = this.addressOf(queue);
    queue.readyAt = 0;
    address.queues.place(queue);
    this.reschedule(address);
  }

  withdraw(queue: Queue): void {
    if (queue.slot < 0) return;
    const address = this.addressOf(queue);
    address.queues.remove(queue);
    this.reschedule(address);
  }

  /** The queue that may send now. It stays first until it starts a request or is withdrawn. */
  next(now: number): Queue | undefined {
    for (;;) {
      const address = this.ready.first();
      const queue = address?.queues.first();
      if (!address || !queue || address.readyAt > now) return undefined;
      // Pauses are set by name, and reach the heaps only here.
      if (this.freeAt(queue) <= now) return queue;
      queue.readyAt = this.freeAt(queue);
      address.queues.place(queue);
      this.reschedule(address);
    }
  }

  /** Takes a connection for the queue that `next` gave, and withdraws the queue. */
  start(queue: Queue, now: number): Ticket<Queue> {
    const address = this.addressOf(queue);
    if (address.queues.size > 1 && address.freeAt > queue.readyAt) this.waitsForSharedAddress++;
    address.inFlight++;
    address.queues.remove(queue);
    this.space(queue, address, now);
    return { queue, address, startedAt: now };
  }

  /** With one connection the delays count from the response. With more they only space the starts, except the one that the site asked for. */
  finish({ queue, address }: Ticket<Queue>, now: number): void {
    address.inFlight--;
    if (queue.crawlDelay > 0) this.hold(queue, now + queue.crawlDelay);
    if (this.manners.connections === 1) this.space(queue, address, now);
    else this.reschedule(address);
  }

  /** Nothing goes to this host before `until`. */
  hold(queue: Queue, until: number): void {
    if (until > this.freeAt(queue)) this.hostFreeAt.set(queue.hostname, until);
  }

  /** Waits out the delays as if a response had ended at `time`, as one may have for an earlier run or another node. */
  assumeResponseAt(queue: Queue, time: number): void {
    this.space(queue, this.addressOf(queue), time);
  }

  /** Forgets the clocks that have run out. */
  prune(now: number): void {
    for (const [name, freeAt] of this.hostFreeAt) if (freeAt <= now) this.hostFreeAt.delete(name);
    for (const [name, { inFlight, queues, freeAt }] of this.addresses) {
      if (inFlight === 0 && queues.size === 0 && freeAt <= now) this.addresses.delete(name);
    }
  }

  private space(queue: Queue, address: Address<Queue>, from: number): void {
    const { delay, ipDelay } = this.manners.isExempt?.(queue) ? NO_DELAYS : this.manners;
    this.hold(queue, from + Math.max(delay, queue.crawlDelay));
    address.freeAt = Math.max(address.freeAt, from + ipDelay);
    this.reschedule(address);
  }

  private addressOf(queue: Queue): Address<Queue> {
    let address = this.addresses.get(queue.address);
    if (!address) {
      address = { queues: new Heap(), freeAt: 0, inFlight: 0, readyAt: 0, slot: -1 };
      this.addresses.set(queue.address, address);
    }
    return address;
  }

  private reschedule(address: Address<Queue>): void {
    const first = address.queues.first();
    if (!first || address.inFlight >= this.manners.connections) {
      this.ready.remove(address);
    } else {
      address.readyAt = Math.max(address.freeAt, first.readyAt);
      this.ready.place(address);
    }
  }
}
