import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { tmuxIn } from '../../support/tmux';
import { copyOfNeeds, machine } from './machine-setup';

const AWKWARD = `it's 100%d "#S" $(x), \\% ~`;

describe('cron', () => {
  const theirs = 'MAILTO=me\n# nightly\n0 3 * * * needs defaults\n';
  /** What cron hands to the shell: all up to the first bare `%`, with the others unescaped. */
  const commandIn = (line) =>
    line
      .slice('* * * * * '.length)
      .split(/(?<!\\)%/)[0]
      .replaceAll('\\%', '%');

  test('its line ticks the right store, and finds the clients', async () => {
    const box = machine({ store: AWKWARD });
    box.add();
    for (const folder of ['clients', 'other']) fs.mkdirSync(box.at(folder));
    fs.writeFileSync(box.at('clients/codex'), '#!/bin/sh\n', { mode: 0o755 });
    const env = { PATH: [box.at('other'), box.at('clients'), box.bin].join(':'), CODEX_HOME: box.at('cx') };
    await copyOfNeeds(box, `${AWKWARD} install`)(['setup', 'cron'], { env });
    const line = box.read(box.at('crontab'));
    expect(line).toMatch(/^\* \* \* \* \* \/.*\n$/);
    expect(line).toContain(` PATH=${box.at('clients')}:${box.bin} `);
    expect(line).toContain(`CODEX_HOME=${box.at('cx')}`);
    expect(box.shell(commandIn(line)).status).toBe(0);
    // BusyBox hands the line over as it stands.
    expect(box.shell(line.slice('* * * * * '.length)).status).toBe(0);
    expect(box.json(['status']).hosts).toMatchObject([{ host: 'desk', publishedAt: expect.any(String) }]);
    expect(box.run(['doctor']).stdout).toContain(`another copy of needs, ${box.at(AWKWARD)} install`);
  });

  test('a command too long for cron goes into a script', () => {
    const box = machine();
    const long = Array(3).fill('é'.repeat(90)).join('/');
    const env = { CODEX_HOME: box.at(long), CLAUDE_CONFIG_DIR: box.at(long) };
    box.add();
    box.ok(['setup', 'cron'], { env });
    const line = box.read(box.at('crontab'));
    expect(Buffer.byteLength(line)).toBeLessThan(1000);
    expect(box.shell(commandIn(line)).status).toBe(0);
    const sound = box.json(['doctor']).checks.flatMap(({ name, status }) => (status === 'ok' ? name : []));
    expect(sound).toEqual(expect.arrayContaining(['cron', 'tick']));
  });

  test('other lines stay, with a backup, and ours keeps its place', () => {
    const box = machine();
    box.write(box.at('crontab'), theirs);
    const [{ backup }] = box.json(['setup', 'cron']).changes;
    expect(box.read(backup)).toBe(theirs);
    fs.appendFileSync(box.at('crontab'), '@reboot true');
    box.ok(['setup', 'cron', '--dir', box.at('other')]);
    expect(box.read(box.at('crontab'))).toBe(
      `${theirs}${box.ok(['setup', 'cron', '--print', '--dir', box.at('other')]).stdout}@reboot true\n`,
    );
    box.ok(['setup', 'cron', '--remove']);
    expect(box.read(box.at('crontab'))).toBe(`${theirs}@reboot true\n`);
  });

  test('a crontab that cannot be read is not taken for an empty one', () => {
    const box = machine();
    box.program('crontab', `[ "$1" = - ] && touch "$HOME/written"; echo 'Permission denied' >&2; exit 1`);
    expect(box.run(['setup', 'cron'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Permission denied'),
    });
    expect(fs.existsSync(box.at('written'))).toBe(false);
    fs.rmSync(box.at('bin/crontab'));
    expect(box.run(['setup', 'cron']).stderr).toContain('no `crontab` program');
    expect(box.ok(['setup', 'cron', '--print']).stdout).toContain(' tick ');
  });

  test("a provider's key is not written, and a line break is refused", () => {
    const box = machine({ env: { MODEL_KEY: 'hunter2' } });
    box.configure({ turnCheck: { provider: 'chat', url: 'http://127.0.0.1:9', model: 'm', keyEnv: 'MODEL_KEY' } });
    expect(box.ok(['setup', 'cron']).stdout).toContain('cron does not get MODEL_KEY');
    expect(box.read(box.at('crontab'))).not.toContain('hunter2');
    expect(box.run(['setup', 'cron', '--dir', 'two\nlines']).stderr).toContain('line break');
  });
});

describe('tmux', () => {
  test('a real tmux shows the count once, and its key runs `needs` on a terminal', async () => {
    const box = machine({ store: AWKWARD });
    box.add();
    box.write(box.at('.tmux.conf'), "set -g status-right 'mine, #{session_name}'\nset -g status-interval 1");
    await copyOfNeeds(box, `${AWKWARD} install`)(['setup', 'tmux']);
    const count = box.ok(['status', '--short']).stdout.trim();
    // The status line and a popup are drawn only on a client, so one is attached from another pane.
    for (const name of ['NEEDS_DIR', 'NEEDS_HOST']) delete box.env[name];
    const { socket, tmux, open } = tmuxIn(box, { width: 120 });
    const terminal = open('terminal');
    open('work');
    for (const _ of [1, 2]) expect(tmux('source-file', box.at('.tmux.conf'))).toBe('');
    terminal.enter(`TMUX= tmux -u -S ${socket} attach -t work`);
    expect((await terminal.see(`${count} mine, work`)).split(count)).toHaveLength(2);
    const tell =
      "console.log(process.env.NEEDS_HOST, process.argv.slice(2).join('|'), process.stdin.isTTY); process.stdin.resume();";
    box.write(box.at(`${AWKWARD} install/bin/needs.js`), `if (process.argv[2] !== 'status') { ${tell} }`);
    terminal.keys('C-b', 'N');
    await terminal.see(`desk --dir|${box.store} true`);
  });

  test('a config that is also a shell script still runs, and the old markers are replaced', () => {
    const box = machine({ store: AWKWARD });
    const script = `# : <<'EOF'\nset -g mouse on\n# EOF\n# greet() { echo hello; return 3; }\n# "$@"\n`;
    const old = '\n# >>> added by needs setup >>>\nbind-key W display-popup\n# <<< added by needs setup <<<\n';
    const file = box.write(box.at('.tmux.conf'), script + old);
    expect(box.ok(['setup', 'tmux']).stdout).toContain('then W opens');
    const ran = box.shell('sh -s greet', box.read(file).replace(/^.{0,2}/gm, ''));
    expect(ran).toMatchObject({ status: 3, stdout: 'hello\n', stderr: '' });
    expect(box.shell('sh -n', box.read(file))).toMatchObject({ status: 0, stderr: '' });
    box.ok(['setup', 'tmux', '--remove']);
    expect(box.read(file)).toBe(script);
  });

  test('a key from a sourced file stays, and doctor tells what the running server has', () => {
    const box = machine();
    const file = box.write(box.at('.tmux.conf'), `source-file ${box.write(box.at('keys'), 'bind N new-window\n')}\n`);
    box.ok(['setup', 'tmux']);
    const { socket, tmux, open } = tmuxIn(box);
    open('work');
    const said = () => {
      const { checks } = box.run(['doctor', '--json'], { env: { TMUX: `${socket},1,0` } }).json;
      return checks.flatMap(({ name, status, message, mend }) =>
        name === 'tmux' ? `${status}: ${message} ${mend}` : [],
      );
    };
    expect(said()).toEqual([expect.stringMatching(/^warning.*source-file/)]);
    tmux('source-file', file);
    expect(tmux('list-keys', '-T', 'prefix', 'N')).toContain('new-window');
    expect(said()).toEqual([expect.stringMatching(/^warning.*taken.*--key Q/)]);
    for (const flags of [['--key', 'Q', '--dir', box.at('other')], []]) {
      box.ok(['setup', 'tmux', ...flags]);
      tmux('source-file', file);
    }
    expect(tmux('list-keys', '-T', 'prefix', 'Q')).toContain(box.store);
    expect(said()).toEqual([expect.stringMatching(/^ok/)]);
    tmux('set', '-g', 'status-right', 'themed');
    expect(said()).toEqual([expect.stringMatching(/^warning.*no count/)]);
  });

  test('a server that starts with the config binds the key', () => {
    const box = machine();
    box.ok(['setup', 'tmux']);
    const { socket, tmux } = tmuxIn(box);
    expect(box.shell(`tmux -S ${socket} -f "$HOME/.tmux.conf" new-session -d sh`).status).toBe(0);
    expect(tmux('list-keys', '-T', 'prefix', 'N')).toContain('display-popup');
  });

  test("uses the config that there is, leaves the user's keys alone, and gives the file back", () => {
    const box = machine();
    const theirs = 'set -g mouse on\nbind -r N new-window\n';
    const file = box.write(box.at('.config/tmux/tmux.conf'), theirs);
    expect(box.ok(['setup', 'tmux']).stdout).toContain('then Q opens');
    box.ok(['setup', 'tmux', '--key', 'C-g']);
    expect(box.json(['setup', 'tmux']).changes).toEqual([{ file, action: 'unchanged', backup: null }]);
    expect(box.read(file).match(/^bind-key \S+/gm)).toEqual(['bind-key C-g']);
    expect(box.run(['setup', 'tmux', '--key', 'x; kill-server']).status).toBe(2);
    fs.appendFileSync(file, 'set -g base-index 1\n');
    box.ok(['setup', 'tmux', '--remove']);
    expect(box.read(file)).toBe(`${theirs}set -g base-index 1\n`);
    expect(fs.existsSync(box.at('.tmux.conf'))).toBe(false);
  });
});
