import { expect, test } from 'vitest';
import { machine } from '../faces/cli/machine-setup';
import { filesBeforeSetup, installedFiles, TARGETS, upgradedMachine } from '../release/frozen-installation';
import { FROZEN, withFrozenStore } from '../release/frozen-store';
import { releasedSurface, surfaceOf } from '../release/survey';
import { releasedBuild } from '../support/release';
import { sampleStore } from '../support/sample-store';
import { filesIn, sandbox } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';

test('the frozen surface is exactly that of the released commit', { timeout: 300_000 }, async () => {
  const { sections, uncalled } = await surfaceOf(releasedBuild());
  expect(uncalled).toEqual([]);
  expect(sections).toEqual(releasedSurface());
});

test('the released commit reads the frozen store whole, and as the present build does', () => {
  const box = withFrozenStore({ install: releasedBuild() });
  expect(box.json(['check'])).toMatchObject({ checked: 43, defects: [] });
  expect(withFrozenStore().json(['list', '--all']).needs).toMatchObject(box.json(['list', '--all']).needs);
  expect(filesIn(box.store)).toEqual(filesIn(FROZEN));
});

test('a store that the released commit writes reads the same in the present build', () => {
  const released = sandbox({ install: releasedBuild() });
  released.ok(['rule', sampleStore(released).runner, 'n']);
  const present = sandbox({ store: released.store });
  for (const command of [['check'], ['list', '--all'], ['board', 'items']])
    expect(present.json(command)).toMatchObject(released.json(command));
});

test('the frozen installation is what the released commit sets up', () => {
  const install = releasedBuild();
  const box = machine({ store: 'store', install });
  for (const [path, text] of Object.entries(filesBeforeSetup(box))) box.write(box.at(path), text);
  for (const target of TARGETS) box.ok(['setup', target, '--dir', box.store]);
  // A backup's name holds the time at which it was made.
  const files = Object.entries(installedFiles(box, install)).filter(([path]) => !path.endsWith('.bak'));
  for (const [path, text] of files) expect(box.read(box.at(path)), path).toBe(text);
});

test('set-up replaces the released tmux block, which then shows the count and opens the inbox', async () => {
  const box = upgradedMachine();
  box.ok(['setup', 'tmux', '--dir', box.store]);
  const { title } = box.add();
  const count = box.ok(['status', '--short']).stdout.trim();
  for (const name of ['NEEDS_DIR', 'NEEDS_HOST']) delete box.env[name];
  // The status line and a popup are drawn only on a client, so one is attached from another pane.
  const { socket, tmux, open } = tmuxIn(box, { width: 120 });
  const terminal = open('terminal');
  open('work');
  expect(tmux('source-file', box.at('.tmux.conf'))).toBe('');
  terminal.enter(`TMUX= tmux -u -S ${socket} attach -t work`);
  await terminal.see(`${count} mine`);
  terminal.keys('C-b', 'N');
  await terminal.see(title);
});
