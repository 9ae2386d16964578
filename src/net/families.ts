// IPv4 and IPv6: which of them this machine has, and in what order a host's addresses are tried.
import os from 'node:os';

export interface Families {
  ipv4: boolean;
  ipv6: boolean;
}

const LINK_LOCAL = /^(?:169\.254\.|fe[89ab])/i;
const READ_EVERY = 10_000;

let known: { families: Families; at: number } | undefined;

function readFamilies(): Families {
  try {
    const usable = Object.values(os.networkInterfaces()).flatMap((addresses = []) =>
      addresses.filter(({ internal, address }) => !internal && !LINK_LOCAL.test(address)),
    );
    return { ipv4: usable.some(({ family }) => family === 'IPv4'), ipv6: usable.some(({ family }) => family === 'IPv6') };
  } catch {
    // Some sandboxes hide the interfaces, and with no descriptor to spare they cannot be read.
    return { ipv4: false, ipv6: false };
  }
}

/** The families in which this machine has an address that others could answer. */
export function ownFamilies(): Families {
  if (!known || performance.now() - known.at > READ_EVERY) known = { families: readFamilies(), at: performance.now() };
  return known.families;
}

/** The two families take turns, as in RFC 8305, so the second try is in the other. IPv4 leads unless the machine has only IPv6. */
export function inDiallingOrder(addresses: string[], own: Families): string[] {
  const ipv4 = addresses.filter((address) => !address.includes(':'));
  const ipv6 = addresses.filter((address) => address.includes(':'));
  const [first, second] = own.ipv6 && !own.ipv4 ? [ipv6, ipv4] : [ipv4, ipv6];
  return [...first.flatMap((address, i) => [address, ...second.slice(i, i + 1)]), ...second.slice(first.length)];
}
