import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { copyOfNeeds, machine } from './machine-setup';

const BESIDE = '.local/libexec/needs';
const dialog = JSON.stringify({ session_id: 's1', hook_event_name: 'PermissionRequest', tool_name: 'Bash', cwd: '/' });
const form = JSON.stringify({
  session_id: 's1',
  hook_event_name: 'PreToolUse',
  tool_name: 'AskUserQuestion',
  cwd: '/',
});

function expectBlindUntilMended(box, mend) {
  expect(box.json(['status'])).toMatchObject({ allClear: false, blindSpots: [{ cause: 'hooks-cannot-run', mend }] });
  expect(box.ok(['status', '--short']).stdout).not.toMatch(/all clear/i);
  expect(box.shell(mend.replace('needs', `'${process.execPath}' '${box.needs}'`)).status).toBe(0);
  expect(box.json(['status'])).toMatchObject({ allClear: true, blindSpots: [] });
}

/** A machine that was set up under a version manager's Node, and has no other. */
function managed() {
  const box = machine();
  box.write(box.at('.claude/settings.json'), '{"statusLine": {"type": "command", "command": "echo mine; cat"}}');
  box.ok(['setup', 'claude']);
  box.nodeAt = (path, script = `exec '${process.execPath}' "$@"`) => {
    fs.mkdirSync(dirname(box.at(path)), { recursive: true });
    fs.writeFileSync(box.at(path), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return box.at(path);
  };
  box.node = box.nodeAt('nodes/v20/bin/node');
  for (const name of ['installed', 'found']) box.write(box.at(`${BESIDE}/${name}`), `${box.node}\n${box.needs}\n`);
  fs.rmSync(box.at('bin/node'));
  box.hook = () => box.shell(box.settings().hooks.PreToolUse[0].hooks[0].command, form);
  return box;
}

test.each([
  'nodes/v22/bin/node',
  '.nvm/versions/node/v22.1.0/bin/node',
  'Library/Application Support/fnm/node-versions/v22/installation/bin/node',
  'bin/node',
])('a hook finds the Node that took the place of its own, at %s', (path) => {
  const box = managed();
  fs.rmSync(box.node);
  box.nodeAt('.volta/bin/node', 'exit 2');
  box.nodeAt(path);
  expect(box.json(['status']).blindSpots).toEqual([]);
  expect(box.hook()).toMatchObject({ status: 0, stderr: '' });
  expect(box.json(['status']).sessions).toMatchObject([{ id: 's1', mark: 'needs-you' }]);
  expect(box.read(box.at(`${BESIDE}/found`))).toBe(`${process.execPath}\n${box.needs}\n`);
});

test.each([
  ['is gone', (box) => fs.rmSync(box.node)],
  ['is broken', (box) => fs.utimesSync(box.nodeAt('nodes/v20/bin/node', 'exit 2'), 4e9, 4e9)],
])("where the only Node %s, no hook blocks, and the person's status line still shows", (_, spoil) => {
  const box = managed();
  spoil(box);
  expect(box.hook()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('Node 20.19') });
  expect(box.shell(box.settings().statusLine.command, '{}')).toMatchObject({ status: 0, stdout: 'mine\n{}' });
  expectBlindUntilMended(box, 'needs setup launcher');
});

test('after needs has moved, hooks run the new copy, and set-up changes no command that Codex trusts', async () => {
  const box = machine();
  await copyOfNeeds(box, 'old')(['setup', 'codex']);
  fs.rmSync(box.at('old'), { recursive: true });
  const [{ command }] = box.settings('.codex/hooks.json').hooks.PermissionRequest[0].hooks;
  expect(box.shell(command, dialog)).toMatchObject({ status: 0, stderr: '' });
  expect(box.json(['status']).sessions).toMatchObject([{ id: 's1', agent: 'codex' }]);
  expect(box.json(['setup', 'codex']).changes.filter(({ action }) => action !== 'unchanged')).toEqual([]);
});

test.each([
  ['Node', (box) => fs.rmSync(box.node)],
  ['the launcher', (box) => fs.rmSync(box.at(BESIDE), { recursive: true })],
])('the loss of %s is a blind spot before any hook has failed', (_, lose) => {
  const box = managed();
  expect(box.json(['status']).allClear).toBe(true);
  lose(box);
  const seenFromElsewhere = () => {
    box.ok(['tick']);
    const env = { HOME: box.project, NEEDS_HOST: 'attic' };
    return box.json(['status'], { env }).blindSpots.map(({ cause }) => cause);
  };
  expect(seenFromElsewhere()).toEqual(['host-blind']);
  expectBlindUntilMended(box, 'needs setup launcher');
  expect(seenFromElsewhere()).toEqual([]);
});

test('so is the loss of the Node that an earlier release named, in its own store alone', () => {
  const box = machine({ store: 'store' });
  const command = `${box.at('gone/node')} ${box.needs} hook codex --dir ${box.store}`;
  box.write(
    box.at('.codex/hooks.json'),
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } }),
  );
  for (const store of [box.store, box.at('other')]) box.ok(['board', 'put', 'a', 'b', '--dir', store]);
  expect(box.json(['status', '--dir', box.at('other')]).blindSpots).toEqual([]);
  expectBlindUntilMended(box, `needs setup codex --dir ${box.store}`);
});
