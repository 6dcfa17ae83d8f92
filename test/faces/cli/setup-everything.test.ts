import { expect, test } from 'vitest';
import { filesIn } from '../../support/sandbox';
import { machine } from './machine-setup';

const SETTINGS = '{ "theme": "dark" }\n';
const targets = ({ steps }) => steps.map(({ target }) => target);

function withClaudeAndTmux() {
  const box = machine();
  box.write(box.at('.claude/settings.json'), SETTINGS);
  return box;
}

test('with no target it shows its plan, and changes nothing until it is told to', () => {
  const box = withClaudeAndTmux();
  const written = () => Object.keys(filesIn(box.home)).filter((file) => !file.startsWith('.cache/'));
  const before = written();
  expect(targets(box.json(['setup', '--print']))).toEqual(['claude', 'cron', 'tmux']);
  const { status, stderr } = box.run(['setup']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/claude:\n {2}Would write to .*settings.json.*--yes/s)]);
  expect(written()).toEqual(before);
});

test('--yes sets up all that is found and ends with doctor; --remove gives the files back', () => {
  const box = withClaudeAndTmux();
  box.program('systemctl', 'exit 0');
  const { json } = box.run(['setup', '--yes', '--json']);
  expect(targets(json)).toEqual(['claude', 'service', 'tmux']);
  expect(json.doctor.checks).toContainEqual(expect.objectContaining({ name: 'claude.hooks', status: 'ok' }));
  box.ok(['setup', '--remove', '--yes']);
  expect(box.read(box.at('.claude/settings.json'))).toBe(SETTINGS);
  expect(Object.keys(filesIn(box.home)).filter((file) => /tmux\.conf$|\.service$/.test(file))).toEqual([]);
});

test('cron stands in where the service manager does not answer, unless the service is installed', () => {
  const box = withClaudeAndTmux();
  for (const manager of ['systemctl', 'launchctl']) box.program(manager, 'echo "no bus" >&2; exit 1');
  const { status, json } = box.run(['setup', '--yes', '--json']);
  expect([status, targets(json)]).toEqual([0, ['claude', 'cron', 'tmux']]);
  expect(box.read(box.at('crontab'))).toContain('tick');

  box.run(['setup', 'service']);
  expect(targets(box.json(['setup', '--print']))).toEqual(['claude', 'service', 'tmux']);
  const { mend } = box.run(['doctor', '--json']).json.checks.find(({ name }) => name === 'service');
  expect(mend).toContain('`needs setup service --remove`');
  box.ok(['setup', 'service', '--remove']);
  box.ok(['doctor']);
});

test('a target that fails is named, and the others are still set up', () => {
  const box = withClaudeAndTmux();
  box.write(box.at('.claude/settings.json'), '{ broken');
  const { status, json } = box.run(['setup', '--yes', '--json']);
  expect([status, JSON.stringify(json.steps[0].error)]).toEqual([1, expect.stringContaining('settings.json')]);
  expect(box.read(box.at('crontab'))).toContain('tick');
});
