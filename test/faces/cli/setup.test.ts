import * as fs from 'node:fs';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { filesIn } from '../../support/sandbox';
import { copyOfNeeds, machine } from './machine-setup';

const SETTINGS = '.claude/settings.json';
const CONFIG = '.codex/config.toml';
const theirHook = { type: 'command', command: 'notify-me --about "needs hook claude"' };
const theirSettings = {
  model: 'opus',
  env: { EDITOR: 'vi' },
  hooks: { Stop: [{ hooks: [theirHook] }], PreCompact: [{ matcher: 'auto', hooks: [theirHook] }] },
  statusLine: { type: 'command', command: `printf '%s' "it's $HOME: " && cat`, padding: 2 },
  sandbox: { enabled: true, filesystem: { allowWrite: ['~/.cache'] } },
};
const theirConfig = `# Mine.
model = "o5"   # the quick one

[sandbox_workspace_write]
writable_roots = [
    "/srv/data", # shared
    # "/srv/old",
]

# Another tool's.
[mcp_servers.search]
command = 'search'
`;

const start = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 's1', source: 'startup', cwd: '/' });
const commandsOn = (hooks, event) => hooks[event].flatMap((group) => group.hooks).map(({ command }) => command);
const userFiles = (box) => Object.entries(filesIn(box.home)).filter(([path]) => !path.startsWith('.cache/'));

describe('claude', () => {
  test('installs each hook, the skill, the server, sandbox access and a status line', () => {
    const box = machine();
    const { changes, notes } = box.json(['setup', 'claude']);
    expect(changes.map(({ action }) => action)).toEqual(Array(6).fill('created'));
    expect(notes.join()).toContain('Restart');
    const { hooks, sandbox, statusLine, env } = box.settings();
    expect(Object.keys(hooks).sort().join(' ')).toBe(
      'Elicitation ElicitationResult Interrupt Notification PermissionDenied ' +
        'PermissionRequest PostToolBatch PostToolUse PostToolUseFailure PreToolUse SessionEnd ' +
        'SessionStart Stop StopFailure SubagentStop UserPromptSubmit',
    );
    expect(hooks.PreToolUse[0].matcher).toBe('AskUserQuestion|Bash|Agent|Web.*|mcp__.*');
    expect(hooks.Stop[1].hooks).toEqual([
      { type: 'command', command: expect.stringContaining('hook wake'), timeout: 604_800, asyncRewake: true },
    ]);
    expect(sandbox).toEqual({ filesystem: { allowWrite: [box.store], denyRead: expect.any(Array) } });
    expect(fs.existsSync(box.store)).toBe(true);
    expect(env).toBeUndefined();
    expect(box.shell(statusLine.command, '{"session_id": "s1"}').stdout).toBe(
      '? for shortcuts · esc to interrupt · context unknown · cost unknown\n',
    );
    expect(box.shell(statusLine.command, 'garbage').stdout).toBe('? for shortcuts · esc to interrupt\n');
    expect(box.read(box.at('.claude/skills/needs/SKILL.md'))).toBe(box.ok(['skill']).stdout);
    expect(box.settings('.claude.json').mcpServers.needs).toEqual({
      type: 'stdio',
      command: box.at('.local/libexec/needs/needs'),
      args: ['mcp', '--dir', box.store],
      env: { NEEDS_HOST: 'desk' },
    });
  });

  test("wraps the user's status line, keeps their entries, and gives all of it back", () => {
    const box = machine();
    const before = {
      [SETTINGS]: theirSettings,
      '.claude.json': { theme: 'dark', mcpServers: { db: { command: 'db' } } },
    };
    const textOf = (content) => `${JSON.stringify(content, null, '\t')}\n`;
    for (const [path, content] of Object.entries(before)) box.write(box.at(path), textOf(content));
    const { changes } = box.json(['setup', 'claude', '--dir', box.store]);
    expect(box.read(changes[0].backup)).toBe(textOf(theirSettings));
    const { hooks, statusLine, sandbox, env } = box.settings();
    expect(commandsOn(hooks, 'Stop')).toEqual([theirHook.command, expect.any(String), expect.any(String)]);
    expect(sandbox.filesystem.allowWrite).toEqual(['~/.cache', box.store]);
    expect(env).toEqual({ EDITOR: 'vi', NEEDS_DIR: box.store });
    expect(statusLine.padding).toBe(2);
    expect(box.shell(statusLine.command, '{"session_id":"s1"}').stdout).toBe(`it's ${box.home}: {"session_id":"s1"}`);

    box.ok(['setup', 'claude', '--remove']);
    for (const [path, content] of Object.entries(before)) expect(box.read(box.at(path))).toBe(textOf(content));
    expect(fs.existsSync(box.at('.claude/skills/needs'))).toBe(false);
  });

  test('a second set-up for another store or install replaces the first', async () => {
    const box = machine();
    box.write(box.at(SETTINGS), JSON.stringify(theirSettings));
    await copyOfNeeds(box, 'old install')(['setup', 'claude', '--dir', box.at('old store')]);
    box.ok(['setup', 'claude']);
    expect(box.read(box.at(SETTINGS)) + box.read(box.at('.claude.json'))).not.toMatch(/old (install|store)/);
    expect(commandsOn(box.settings().hooks, 'Stop')).toHaveLength(3);
    expect(box.settings().statusLine.command.split('--wrap')).toHaveLength(2);
  });

  test('removal keeps a store that the user had allowed, and a status line that they chose since', () => {
    const box = machine();
    const sandbox = { filesystem: { allowWrite: [box.store] } };
    box.write(box.at(SETTINGS), JSON.stringify({ sandbox }));
    box.ok(['setup', 'claude']);
    const { statusLine } = theirSettings;
    const settings = { ...box.settings(), statusLine };
    settings.hooks.Stop[0].hooks.push(theirHook);
    box.write(box.at(SETTINGS), JSON.stringify(settings));
    box.ok(['setup', 'claude', '--remove']);
    expect(box.settings()).toEqual({ sandbox, statusLine, hooks: { Stop: [{ hooks: [theirHook] }] } });
  });

  test('removal needs neither the local state nor a sound config', () => {
    const box = machine();
    box.ok(['setup', 'claude']);
    fs.rmSync(box.at('.local/state'), { recursive: true });
    box.configure({ nonsense: 1 });
    box.ok(['setup', 'claude', '--remove']);
    expect(box.settings()).toEqual({});
  });

  test("another tool's server and skill of the same name are kept, and told of", () => {
    const box = machine();
    const theirs = [
      box.write(box.at('.claude.json'), '{"mcpServers": {"needs": {"command": "groceries"}}}'),
      box.write(box.at('.claude/skills/needs/SKILL.md'), '# Groceries'),
    ];
    const before = theirs.map((path) => box.read(path));
    const { stdout } = box.ok(['setup', 'claude']);
    for (const path of theirs) expect(stdout).toContain(path);
    expect(stdout.match(/was kept/g)).toHaveLength(2);
    box.ok(['setup', 'claude', '--remove']);
    expect(theirs.map((path) => box.read(path))).toEqual(before);
  });
});

describe('codex', () => {
  test("keeps config.toml's comments and layout, there and back", () => {
    const box = machine();
    box.write(box.at(CONFIG), theirConfig);
    expect(box.ok(['setup', 'codex', '--dir', box.store]).stdout).toContain('until you trust it');
    const text = box.read(box.at(CONFIG));
    expect(text).toContain(theirConfig.replace('\n]', `\n    "${box.store}",\n]`));
    const { mcp_servers, shell_environment_policy } = parse(text);
    expect(mcp_servers.needs.env_vars).toEqual(expect.arrayContaining(['TMUX_PANE', 'NEEDS_DIR', 'XDG_DATA_HOME']));
    expect(shell_environment_policy.set.NEEDS_DIR).toBe(box.store);
    expect(Object.keys(box.settings('.codex/hooks.json').hooks).sort().join(' ')).toBe(
      'Interrupt PermissionRequest PostToolUse PreToolUse SessionEnd SessionStart Stop SubagentStop UserPromptSubmit',
    );
    box.ok(['setup', 'codex', '--remove']);
    expect(box.read(box.at(CONFIG))).toBe(theirConfig);
  });

  test("a later set-up keeps every hook's position, and what the user added to our server", () => {
    const box = machine();
    box.ok(['setup', 'codex']);
    const { hooks } = box.settings('.codex/hooks.json');
    hooks.Stop.push({ hooks: [theirHook] });
    box.write(box.at('.codex/hooks.json'), JSON.stringify({ hooks }));
    box.write(box.at(CONFIG), box.read(box.at(CONFIG)).replace('args =', 'tool_timeout_sec = 90.0 # slow\nargs ='));
    box.ok(['setup', 'codex'], { env: { NEEDS_HOST: 'attic' } });
    expect(commandsOn(box.settings('.codex/hooks.json').hooks, 'Stop')).toEqual([
      expect.stringContaining('attic'),
      theirHook.command,
    ]);
    expect(box.read(box.at(CONFIG))).toContain('tool_timeout_sec = 90.0 # slow\n');
    expect(box.ok(['setup', 'codex', '--remove']).stdout).toContain('trust them again');
  });
});

describe.each([
  ['claude', SETTINGS, 'CLAUDE_CONFIG_DIR', ['.claude.json', 'settings.json']],
  ['codex', '.codex/hooks.json', 'CODEX_HOME', ['config.toml', 'hooks.json']],
])('%s', (client, hooksFile, variable, names) => {
  test('its hook finds the store, host and config from awkward paths, with no environment', async () => {
    const box = machine({ store: `it's "a" $store`, host: 'the desk' });
    box.write('my config.yaml', `hooks: [{on: 'agent.*', run: 'touch "$HOME/heard"'}]`);
    const env = { NEEDS_CONFIG: 'my config.yaml' };
    await copyOfNeeds(box, "o'clock `x` \\ install")(['setup', client], { env });
    const [command] = commandsOn(box.settings(hooksFile).hooks, 'SessionStart');
    expect(command).toContain(`'NEEDS_CONFIG=${box.project}/my config.yaml'`);
    expect(box.shell(command, start)).toMatchObject({ status: 0, stderr: '' });
    expect(box.json(['status']).sessions).toMatchObject([{ id: 's1', host: 'the desk', agent: client }]);
  });

  test(`honours ${variable}, and never runs the client`, () => {
    const box = machine();
    box.program(client, 'touch "$HOME/ran"');
    box.ok(['setup', client], { env: { [variable]: box.at('elsewhere') } });
    const written = Object.keys(filesIn(box.at('elsewhere'))).filter((name) => !name.includes('needs-replies'));
    expect(written).toEqual([...names, 'skills/needs/SKILL.md']);
    expect(['ran', '.claude', '.claude.json', '.codex'].filter((name) => fs.existsSync(box.at(name)))).toEqual([]);
  });

  test('a linked file stays linked and keeps its mode', () => {
    const box = machine();
    const real = box.write(box.at('dotfiles/hooks.json'), '\ufeff{\r\n  "a": 1\r\n}\r\n');
    fs.chmodSync(real, 0o640);
    fs.mkdirSync(box.at(`.${client}`));
    fs.symlinkSync(real, box.at(hooksFile));
    box.ok(['setup', client]);
    expect(fs.readlinkSync(box.at(hooksFile))).toBe(real);
    expect(box.read(real)).toContain('"a": 1,\r\n  "hooks"');
    expect(fs.statSync(real).mode & 0o777).toBe(0o640);
    expect(fs.readdirSync(box.at('dotfiles'))).toEqual(['hooks.json']);
  });
});

test.each(['claude', 'codex', 'opencode', 'cron', 'tmux'])(
  '%s: --print writes nothing, and twice is a no-op',
  (target) => {
    const box = machine();
    const run = (...flags) => box.json(['setup', target, ...flags]);
    const actions = (...flags) => [...new Set(run(...flags).changes.map(({ action }) => action))];
    const empty = userFiles(box);
    const { fragments } = run('--print');
    expect(box.ok(['setup', target, '--print']).stdout).toContain(fragments[0].text);
    expect(actions('--remove')).toEqual(['unchanged']);
    expect(userFiles(box)).toEqual(empty);

    run();
    for (const { file, text } of fragments) expect(box.read(file === 'crontab' ? box.at(file) : file)).toBe(text);
    const installed = userFiles(box);
    expect(actions()).toEqual(['unchanged']);
    const undone = target === 'cron' ? ['updated'] : ['removed'];
    expect(actions('--remove', '--print')).toEqual(undone);
    expect(userFiles(box)).toEqual(installed);
    expect(actions('--remove')).toEqual(undone);
    expect(
      ['.claude/skills', '.claude.json', '.codex/skills', '.tmux.conf'].filter((name) => fs.existsSync(box.at(name))),
    ).toEqual([]);
    expect(actions('--remove')).toEqual(['unchanged']);
  },
);

test.each([
  ['claude', { [SETTINGS]: '{"model": "opus",}', '.claude.json': '[]' }, /not valid JSON[\s\S]*JSON object/],
  ['claude', { [SETTINGS]: '{"hooks": {"Stop": {}}}' }, /hooks\.Stop is not a list/],
  ['claude', { [SETTINGS]: '{"sandbox": true}' }, /sandbox is not a table/],
  ['claude', { '.claude.json': '{"mcpServers": []}' }, /mcpServers is not a table/],
  ['codex', { [CONFIG]: 'model = "o5"\nmodel = "o6"\n' }, /not valid TOML.*line 2/],
  ['codex', { [CONFIG]: '[sandbox_workspace_write]\nwritable_roots = "/a"\n' }, /writable_roots is not a list/],
  ['codex', { '.codex/hooks.json': Buffer.from([0xc3, 0x28]) }, /unknown encoding/],
  ['tmux', { '.tmux.conf': '# >>> added by needs setup >>>\nset -g mouse on\n' }, /do not pair up/],
])('%s: an invalid file is named, and nothing is half done (%#)', (target, files, message) => {
  const box = machine();
  const paths = Object.entries(files).map(([path, text]) => box.write(box.at(path), text));
  const before = userFiles(box);
  const { status, stderr } = box.run(['setup', target]);
  expect(status).toBe(2);
  expect(stderr).toMatch(message);
  expect(box.run(['setup', target, '--json']).json.error.problems.map(({ field }) => field)).toEqual(paths);
  expect(box.ok(['setup', target, '--print']).stdout).toContain('libexec/needs/needs');
  expect(userFiles(box)).toEqual(before);
});

test('a store that cannot be reached, and a mistyped target, are refused', () => {
  const box = machine();
  expect(box.run(['setup', 'claude', '--dir', box.at('unmounted/store')]).stderr).toContain('parent directory');
  expect(box.run(['setup', 'cluade'])).toMatchObject({ status: 2, stderr: expect.stringContaining('setup claude') });
  expect(fs.existsSync(box.at('.claude'))).toBe(false);
});

test.each([
  ['claude', SETTINGS, '{"hooks": {"Stop": []}}'],
  ['claude', SETTINGS, '\ufeff{\r\n\t"env" : { },\r\n\t"statusLine": null, "n": 1.0,\r\n\t"a": "\\u00e9"\r\n}'],
  ['claude', '.claude.json', Buffer.from('\ufeff{ }', 'utf16le')],
  ['codex', '.codex/hooks.json', ''],
  ['codex', CONFIG, '# Mine.\n[mcp_servers]\n\n[sandbox_workspace_write]\nwritable_roots = [ ]'],
  ['tmux', '.tmux.conf', '\ufeffset -g mouse on\r\nset -g base-index 1'],
])('%s: after two set-ups, --remove gives back the very bytes of %s (%#)', (target, path, content) => {
  const box = machine();
  const file = box.write(box.at(path), content);
  box.ok(['setup', target]);
  box.ok(['setup', target, '--dir', box.at('other')]);
  box.ok(['setup', target, '--remove']);
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
});

test.each([[[]], [['--dir', 'other']]])('--remove keeps a later change, and the rest as it was (%j)', (again) => {
  const box = machine();
  const theirs = '\ufeff{\n    "model":"opus",\n    "hooks": {\n        "Stop": []\n    },\n    "list": [1,  2]\n}';
  const file = box.write(box.at(SETTINGS), theirs);
  box.ok(['setup', 'claude']);
  box.write(file, box.read(file).replace('opus', 'haiku'));
  box.ok(['setup', 'claude', ...again]);
  box.ok(['setup', 'claude', '--remove']);
  expect(fs.readFileSync(file, 'utf8')).toBe(theirs.replace('opus', 'haiku'));
});

test("Claude Code's reply plugin is a module that registers its handlers", async () => {
  const box = machine();
  box.ok(['setup', 'claude']);
  const module = box.read(box.at('.claude/skills/needs-replies/hooks/register.js'));
  const { register } = await import(`data:text/javascript;base64,${Buffer.from(module).toString('base64')}`);
  const events = [];
  register((event) => events.push(event));
  expect(events).toEqual([
    'classic.Elicitation',
    'ui.render',
    'session.start',
    'prompt.submit',
    'turn.start',
    'tool.call',
    'session.state',
  ]);
});
