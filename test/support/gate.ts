import { renameSync } from 'node:fs';
import { until } from './sandbox';

/** Sets a hook on every gate that decides only once the test says how. */
export function holdGate(box) {
  const log = box.write('gate/log', '');
  const verdict = `${log}.verdict`;
  const wait = `while [ ! -e '${verdict}' ] && [ -e '${log}' ]; do sleep 0.1; done`;
  box.configure({ hooks: [{ on: 'before:*', run: `cat >> '${log}'; ${wait}; . '${verdict}'` }] });
  const asked = () =>
    box
      .read(log)
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    asked,
    isAsked: (times = 1) => until(() => asked().length >= times),
    answer: (status, reason = '') => renameSync(box.write('gate/next', `echo '${reason}'; exit ${status}`), verdict),
  };
}
