import { mkdirSync } from 'node:fs';
import { type Sandbox, sandbox } from './sandbox';

/** A second host, where the person is. Its key has reached `desk`, which trusts it unless told not to. */
export function laptopFor(desk: Sandbox, trusted: boolean) {
  const laptop = sandbox({ host: 'laptop' });
  mkdirSync(laptop.store);
  const sync = () => desk.ok(['sync', laptop.store]);
  laptop.ok(['tick']);
  sync();
  const { fingerprint } = laptop.json(['trust']);
  if (trusted) desk.ok(['trust', 'laptop', '--fingerprint', fingerprint]);
  return { laptop, sync, fingerprint };
}
