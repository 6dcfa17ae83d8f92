import * as fs from 'node:fs';
import { join } from 'node:path';
import { paired } from './proof';
import { sandbox } from './sandbox';

export const GIT_KEY = `needs1_${'5a'.repeat(32)}`;

/** Machines, and an empty remote that none of them knows yet. */
export function unlinkedFleet(...hosts) {
  const boxes = paired(...hosts.map((host) => sandbox({ host })));
  const remote = join(boxes[0].home, 'the remote.git');
  const git = (...args) => boxes[0].git('--git-dir', remote, ...args).trim();
  git('init', '--quiet', '--bare');
  // So that a forced push would fail.
  git('config', 'receive.denyNonFastForwards', 'true');
  return { boxes, remote, target: `git+${remote}`, git, commits: () => Number(git('rev-list', '--count', 'needs')) };
}

/** Machines that have only a line in the config and the key's variable, as an agent in the cloud does. */
export function fleet(...hosts) {
  const made = unlinkedFleet(...hosts);
  for (const box of made.boxes) {
    box.configure({ peers: [made.target] });
    box.env.NEEDS_GIT_KEY = GIT_KEY;
  }
  return made;
}

export function idsOn(box) {
  const { needs } = box.json(['list']);
  return needs.map(({ id }) => id).sort();
}

function pushLogs(box) {
  const folder = join(box.home, '.local/state/needs/pushes');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
}

export function pushTimes(box) {
  return pushLogs(box).flatMap((file) => JSON.parse(box.read(file)).times);
}

/** For a machine that has pushed before. */
export function setPushTimes(box, times) {
  for (const file of pushLogs(box)) box.write(file, JSON.stringify({ ...JSON.parse(box.read(file)), times }));
}

/** As if the machine's last push were minutes ago, so that a test need not wait for the push limit. */
export function agePushes(box) {
  setPushTimes(box, []);
}
