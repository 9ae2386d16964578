import { expect, it } from 'vitest';
import { isPrivateAddress } from '../../src/net/guard.ts';

const list = (text) => text.trim().split(/\s+/);

it('knows private addresses in every disguise', () => {
  const addresses = list(`
    0.0.0.0 10.255.255.255 100.64.0.1 100.127.255.255 127.9.9.9 169.254.1.1 172.16.0.0 172.31.255.255 192.168.1.1 192.0.0.8 198.19.0.1
    224.0.0.1 255.255.255.255 :: ::1 0:0:0:0:0:0:0:1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1 ff02::1 2001:db8::1 2001::1
    ::ffff:127.0.0.1 ::FFFF:a00:1 ::10.0.0.1 ::ffff:0:a00:1 64:ff9b::10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:c0a8:101::1 2002:7f00:1::
    localhost 0177.0.0.1 2130706433 127.1`);
  expect(addresses.filter((address) => !isPrivateAddress(address))).toEqual([]);
});

it('lets public addresses through, next to private ranges too', () => {
  const addresses = list(`
    9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.169.0.0 223.255.255.255
    2a00::1 2001:200::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2002:b00:1::1`);
  expect(addresses.filter(isPrivateAddress)).toEqual([]);
});
