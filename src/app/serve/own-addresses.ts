import { hostname, networkInterfaces } from 'node:os';

/** This machine's addresses beyond loopback, IPv4 first. */
export function ownAddresses(): string[] {
  const all = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  const outer = all.filter(({ internal, address }) => !internal && !address.startsWith('fe80'));
  return outer.sort((a, b) => a.family.localeCompare(b.family)).map(({ address }) => address);
}

export function ownNames(): string[] {
  const name = hostname().toLowerCase();
  const short = name.split('.')[0] as string;
  return [name, short, `${short}.local`];
}
