import { anAsk } from '../../support/sandbox';

export const OPTIONAL = { default: 'y', decideBy: '2h' };

export function tryAdd(box, ask) {
  return box.run(['add', '--from', '-', '--json'], { session: 's1', input: JSON.stringify(anAsk(ask)) });
}

export function addEdit(box, ask = {}) {
  box.write('pool.ts', 'size = 10\n');
  return box.add({ kind: 'edit', evidence: { files: [{ path: 'pool.ts', old: '10', new: '20' }] }, ...ask });
}
