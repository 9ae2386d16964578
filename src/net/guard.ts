import net from 'node:net';

/** Everything that is not a host on the public internet, from IANA's special-purpose registries. */
const IPV4_RANGES = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '168.63.129.16/32', // Azure's platform services, at an address that looks public.
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
];
/** The only parts of IPv6 that hold public hosts: global unicast, and IPv4 addresses that are mapped or behind NAT64. */
const IPV6_SPACE = ['2000::/3', '::ffff:0:0/96', '64:ff9b::/96'];
const IPV6_RANGES = ['2001::/23', '2001:db8::/32', '3fff::/20'];

/** The same range as IPv6 carries it: mapped, behind NAT64, and in 6to4. */
function disguises(range: string): string[] {
  const [a, b, c, d, bits] = range.split(/[./]/).map(Number);
  const hex = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
  return [`::ffff:${hex}/${96 + bits}`, `64:ff9b::${hex}/${96 + bits}`, `2002:${hex}::/${16 + bits}`];
}

/** A test for membership in ranges written as `address/bits`. */
export function inRanges(ranges: string[]): (ip: string) => boolean {
  const familyOf = (ip: string): net.IPVersion => (ip.includes(':') ? 'ipv6' : 'ipv4');
  let list: net.BlockList | undefined;
  return (ip) => {
    if (!list) {
      list = new net.BlockList();
      for (const [address, bits] of ranges.map((range) => range.split('/'))) list.addSubnet(address, Number(bits), familyOf(address));
    }
    return list.check(ip, familyOf(ip));
  };
}

const isSpecialIpv4 = inRanges(IPV4_RANGES);
const isSpecialIpv6 = inRanges([...IPV6_RANGES, ...IPV4_RANGES.flatMap(disguises)]);
const isInIpv6Space = inRanges(IPV6_SPACE);

/** True for loopback, private, link-local and other special addresses, and for anything that is not plainly an address. */
export function isPrivateAddress(ip: string): boolean {
  if (net.isIPv4(ip)) return isSpecialIpv4(ip);
  return !net.isIPv6(ip) || ip.includes('%') || !isInIpv6Space(ip) || isSpecialIpv6(ip);
}

/** Whether a URL's host name, without brackets, means this machine wherever it is looked up. */
export function isLoopbackName(hostname: string): boolean {
  return /^(?:127\.\d+\.\d+\.\d+|::1|(?:.+\.)?localhost\.?)$/.test(hostname);
}
