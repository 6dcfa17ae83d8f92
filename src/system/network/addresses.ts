import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';

// This machine's addresses, and which of them another device can reach.

function subnets(...blocks: string[]): (address: string) => boolean {
  const list = new BlockList();
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  for (const [start = '', bits] of blocks.map((block) => block.split('/')))
    list.addSubnet(start, Number(bits), familyOf(start));
  return (address) => list.check(address, familyOf(address));
}

export function isEverywhere(host: string): boolean {
  return host === '0.0.0.0' || host === '::';
}

/** `host` is a name or an address, with or without the brackets of a URL. */
export function isLoopback(host: string): boolean {
  return /^(.*\.)?localhost\.?$/i.test(host) || subnets('127.0.0.0/8', '::1/128')(host.replace(/^\[|\]$/g, ''));
}

export function inUrl(address: string): string {
  return address.includes(':') ? `[${address}]` : address;
}

export interface OwnAddress {
  address: string;
  /** The name of its network interface. */
  on: string;
}

/** Those beyond loopback, IPv4 first. */
export function ownAddresses(): OwnAddress[] {
  const all = Object.entries(networkInterfaces()).flatMap(([on, each = []]) => each.map((one) => ({ ...one, on })));
  const outer = all.filter(({ internal, address }) => !internal && !address.startsWith('fe80'));
  return outer.sort((a, b) => a.family.localeCompare(b.family)).map(({ address, on }) => ({ address, on }));
}

const TUNNEL = /^(tailscale|utun|tun|wg|zt|nebula|wt)/;
/** Only this machine's own containers and guests are on these. */
const INNER = /^(docker|br-|bridge|veth|virbr|vmnet|vboxnet|lxc|lxd|cni|podman|flannel|cali)/;

/** A tunnel's come first, as they are encrypted and go along when the machine moves. */
export function privateAddresses(): (OwnAddress & { isTunnel: boolean })[] {
  const isPrivate = subnets('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7');
  // Tailscale uses this block, but on any other interface it is a provider's, shared with strangers.
  const isShared = subnets('100.64.0.0/10');
  const found = ownAddresses()
    .map((own) => ({ ...own, isTunnel: TUNNEL.test(own.on) }))
    .filter(({ address, on, isTunnel }) => !INNER.test(on) && (isPrivate(address) || (isTunnel && isShared(address))));
  const rankOf = ({ address, isTunnel }: (typeof found)[number]): number =>
    Number(isShared(address)) + Number(isTunnel) - 3 * Number(address.includes(':'));
  return found.sort((a, b) => rankOf(b) - rankOf(a));
}
