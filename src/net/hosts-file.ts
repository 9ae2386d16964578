import fs from 'node:fs';
import net from 'node:net';

export const SYSTEM_HOSTS_FILE: string =
  process.platform === 'win32' ? `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\drivers\\etc\\hosts` : '/etc/hosts';

/** The addresses of each name in a hosts file, IPv4 first. A file that cannot be read names nothing. */
export function readHostsFile(path: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  let text: string;
  try {
    text = fs.readFileSync(path, 'utf8');
  } catch {
    return hosts;
  }
  for (const line of text.toLowerCase().split('\n')) {
    const [address, ...names] = line.split('#')[0].trim().split(/\s+/);
    if (!net.isIPv4(address) && !/^[\da-f]*:[\da-f:.]+$/.test(address)) continue;
    for (const name of names) hosts.set(name, ipv4First([...(hosts.get(name) ?? []), address]));
  }
  return hosts;
}

function ipv4First(addresses: string[]): string[] {
  return [...new Set(addresses)].sort((a, b) => Number(a.includes(':')) - Number(b.includes(':')));
}
