// ce294c5/installation.json holds, line by line, each file of a home in which the release ran `needs setup` for claude,
// codex, cron and tmux, with `--dir ~/store`. The user had settings of their own, which the backups show.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fingerprint } from '../../src/domain/hash';
import { ownNode } from '../../src/system/launcher/launcher';
import { machine } from '../faces/cli/machine-setup';
import { ROOT } from '../support/sandbox';
import { RELEASE } from './frozen-store';

export const TARGETS = ['claude', 'codex', 'cron', 'tmux'];

/** The frozen files by their paths from the home, with the placeholders filled in for this machine. */
export function installedFiles(box, install = ROOT) {
  const node = ownNode();
  const fill = (text) =>
    text
      .replaceAll('{{HOME}}', box.home)
      .replaceAll('{{INSTALL}}', resolve(install))
      .replaceAll('{{NODE}}', node)
      // A receipt is named after the client's folder.
      .replace(/{{HASH (.*?)}}/, (_, folder) => fingerprint(box.at(folder), 8));
  const files = JSON.parse(readFileSync(join(RELEASE, 'installation.json'), 'utf8'));
  return Object.fromEntries(Object.entries(files).map(([path, lines]) => [fill(path), fill(lines.join('\n'))]));
}

/** What the user's own files held before the set-up, by their paths from the home. */
export function filesBeforeSetup(box) {
  const backups = Object.entries(installedFiles(box)).filter(([path]) => path.endsWith('.bak'));
  const originalOf = (path) => path.replace(/\.needs-\w+\.bak$/, '').replace('.local/state/needs/setup/', '');
  return Object.fromEntries(backups.map(([path, text]) => [originalOf(path), text]));
}

/** A machine that the release set up, and whose program was then upgraded in place to the present build. */
export function upgradedMachine() {
  const box = machine({ store: 'store' });
  for (const [path, text] of Object.entries(installedFiles(box))) box.write(box.at(path), text);
  return box;
}
