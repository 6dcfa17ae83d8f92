import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

const THEIRS = {
  'settings.json': '// Mine\n{\n\t"theme": "dim", // at night\n\t"banner": "never"\n}\n',
  'mcp-config.json': '{"mcpServers": {"shop": {"command": "shop", "args": []}}}',
  'hooks/needs.json': '{\n  "version": 1,\n  "hooks": { "agentStop": [{ "type": "command", "bash": "chime" }] }\n}\n',
};

const faultsOf = (box) =>
  box
    .run(['doctor', '--json'])
    .json.checks.filter(({ name, status }) => name.startsWith('copilot') && !['ok', 'skipped'].includes(status));

test("set-up keeps the person's entries, and removal gives back the same bytes", () => {
  const box = sandbox();
  const path = (name) => join(box.home, '.copilot', name);
  for (const [name, text] of Object.entries(THEIRS)) box.write(path(name), text);
  box.ok(['setup', 'copilot']);
  expect(faultsOf(box)).toEqual([]);
  expect(box.read(path('settings.json'))).toContain('// at night');
  expect(JSON.parse(box.read(path('hooks/needs.json'))).hooks.agentStop).toHaveLength(2);
  expect(box.json(['setup', 'copilot']).changes.filter(({ action }) => action !== 'unchanged')).toEqual([]);

  box.write('.github/copilot/settings.json', '{"disableAllHooks": true}');
  expect(faultsOf(box)).toMatchObject([{ name: 'copilot.hooks', status: 'broken' }]);

  box.ok(['setup', 'copilot', '--remove']);
  for (const [name, text] of Object.entries(THEIRS)) expect(box.read(path(name))).toBe(text);
});

test('the hooks that could deny a tool succeed in silence once `needs` has gone', () => {
  const box = sandbox();
  box.ok(['setup', 'copilot']);
  const { hooks } = JSON.parse(box.read(join(box.home, '.copilot/hooks/needs.json')));
  fs.rmSync(join(box.home, '.local'), { recursive: true });
  for (const [{ bash }] of [hooks.preToolUse, hooks.permissionRequest]) {
    const result = spawnSync('bash', ['-c', bash], { env: box.env, encoding: 'utf8' });
    expect(result).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('No such file') });
  }
});
