import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { machine } from './machine-setup';

describe.each([
  ['systemctl', '.config/systemd', /enable --now needs-tick.timer/, /disable --now needs-tick.timer/],
  ['launchctl', 'Library', /bootstrap gui\/\d+ .*local.needs.tick.plist/, /bootout gui\/\d+\/local.needs.tick\n/],
])('with %s', (program, folder, started, stopped) => {
  const managed = () => {
    const box = machine({ store: `it's 100% "<$HOME>" & \\` });
    box.program(program, 'echo "$@" >> "$HOME/calls"');
    box.checks = () =>
      Object.fromEntries(box.run(['doctor', '--json']).json.checks.map((each) => [each.name, each.status]));
    return box;
  };
  const isOtherSystem = process.platform === 'darwin' && program === 'systemctl';

  test.skipIf(isOtherSystem)('the service is printed, installed in place of cron, and removed', () => {
    const box = managed();
    const { fragments, notes } = box.json(['setup', 'service', '--print']);
    expect(notes.join()).toContain('needs setup launcher');
    expect([folder, 'calls'].filter((name) => fs.existsSync(box.at(name)))).toEqual([]);

    box.ok(['setup', 'service']);
    for (const { file, text } of fragments) expect(box.read(file)).toBe(text);
    expect(box.read(box.at('calls'))).toMatch(started);
    expect(box.checks()).toMatchObject({ service: 'ok', cron: 'skipped' });
    expect(box.json(['setup', 'service']).changes.filter(({ action }) => action !== 'unchanged')).toEqual([]);

    box.ok(['setup', 'service', '--remove']);
    expect(box.read(box.at('calls'))).toMatch(stopped);
    expect(fs.existsSync(box.at(folder))).toBe(false);
    expect(box.checks().cron).toBe('warning');
  });

  test.skipIf(isOtherSystem)("a manager that refuses is told of, and somebody else's unit stays", () => {
    const box = managed();
    box.program(program, 'echo "no session" >&2; exit 1');
    expect(box.run(['setup', 'service'])).toMatchObject({ status: 1, stderr: expect.stringContaining('no session') });
    expect(box.checks().service).toBe('broken');
    const file = box.write(box.json(['setup', 'service', '--print']).fragments[0].file, 'mine');
    expect(box.run(['setup', 'service']).stderr).toContain('not ours');
    box.ok(['setup', 'service', '--remove']);
    expect(box.read(file)).toBe('mine');
  });
});

test('launchd is asked again while it still unloads the old job, and the local network is mentioned', () => {
  const box = machine();
  box.program(
    'launchctl',
    `case $1 in
      bootout) echo 0 > "$HOME/tries" ;;
      bootstrap) read n < "$HOME/tries"; echo $((n + 1)) > "$HOME/tries"
        [ "$n" -ge 2 ] || { echo 'Bootstrap failed: 5: Input/output error' >&2; exit 5; }
        echo "$3" >> "$HOME/loaded" ;;
    esac`,
  );
  expect(box.json(['setup', 'service']).notes.join()).toContain('Privacy & Security > Local Network');
  expect(box.read(box.at('loaded'))).toMatch(/tick.plist\n.*link.plist\n$/);
});

test.each(['service', 'cron'])("the PATH of %s keeps any helper's folder, and a project's own come last", (target) => {
  const box = machine();
  const programs = ['node_modules/.bin/tsc', 'venv/bin/pip', 'brew/terminal-notifier', 'cloud/my-proxy'];
  const [npm, venv, brew, cloud] = programs.map((path) => dirname(box.write(box.at(path), '')));
  const env = { PATH: [npm, venv, '.', brew, box.at('gone'), box.bin, cloud].join(':'), VIRTUAL_ENV: box.at('venv') };
  const [{ text }] = box.json(['setup', target, '--print'], { env }).fragments;
  expect(/PATH(?:=|<\/key><string>)([^ <]+)/.exec(text)[1].split(':')).toEqual([brew, box.bin, cloud, npm, venv]);
});
