import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { filesIn } from '../../support/sandbox';
import { copyOfNeeds, machine } from './machine-setup';

const SETTINGS = '.claude/settings.json';
const CONFIG = '.codex/config.toml';

function setUp(...targets) {
  const box = machine();
  for (const target of targets) box.ok(['setup', target]);
  box.change = (path, from, to) => box.write(box.at(path), box.read(box.at(path)).replace(from, to));
  return box;
}

/** The checks of one status, by name, each as its message and its mend. */
function found(box, wanted = 'broken', options = {}) {
  const { status, json } = box.run(['doctor', '--json'], options);
  expect(status).toBe(json.ok ? 0 : 1);
  expect(json.ok).toBe(json.checks.every((check) => check.status !== 'broken'));
  const names = {};
  for (const { name, message, mend } of json.checks.filter((check) => check.status === wanted)) {
    if (wanted === 'broken' || wanted === 'warning') expect(mend).not.toBe('');
    names[name] = `${names[name] ?? ''}${message} ${mend}\n`;
  }
  return names;
}

const saying = (text) => expect.stringContaining(text);

test('a bare machine has warnings but no failure, and its store is not created', () => {
  const box = machine();
  expect(found(box)).toEqual({});
  expect(Object.keys(found(box, 'warning'))).toEqual(['store', 'cron', 'tmux']);
  expect(found(box, 'skipped')).toMatchObject({ claude: saying('not installed'), codex: saying('not installed') });
  expect(box.ok(['doctor']).stdout).toMatch(/Mend: Run `needs setup cron`[\s\S]*Nothing is broken; 3 warnings\.\n$/);
  expect(fs.existsSync(box.store)).toBe(false);
});

test('a machine that is set up has nothing to mend, and is left as it was', () => {
  const box = setUp('claude', 'cron', 'tmux');
  box.ok(['tick']);
  const before = filesIn(box.store);
  expect([found(box), found(box, 'warning')]).toEqual([{}, {}]);
  expect(box.json(['doctor'])).toEqual(box.json(['doctor']));
  expect(filesIn(box.store)).toEqual(before);
});

test('an installed client that is not set up fails, and is not run', () => {
  const box = machine();
  for (const name of ['claude', 'codex']) box.program(name, 'touch "$HOME/ran"');
  const faults = found(box);
  for (const part of ['hooks', 'skill', 'mcp', 'sandbox']) {
    for (const name of ['claude', 'codex']) expect(faults[`${name}.${part}`]).toContain(`needs setup ${name}`);
  }
  expect(found(box, 'warning')['claude.statusLine']).toContain('quota');
  expect(fs.existsSync(box.at('ran'))).toBe(false);
});

test('an install that has moved out of reach is found in every entry, and set-up mends it', async () => {
  const box = machine();
  const targets = ['claude', 'codex', 'cron', 'tmux'];
  const run = copyOfNeeds(box, "old 'install'");
  for (const target of targets) await run(['setup', target]);
  expect(found(box, 'warning')['claude.hooks']).toContain('another copy');
  fs.rmSync(box.at("old 'install'"), { recursive: true });
  expect(Object.keys(found(box))).toEqual(['codex.trust']);
  fs.rmSync(box.at('bin/needs'));
  const faults = found(box);
  for (const name of ['claude.hooks', 'claude.mcp', 'claude.statusLine', 'codex.hooks', 'codex.mcp', 'cron', 'tmux']) {
    expect(faults[name]).toContain("old 'install'/bin/needs.js, which is not there");
  }
  for (const target of targets) box.ok(['setup', target]);
  expect(Object.keys(found(box))).toEqual(['codex.trust']);
});

test('entries for another store or host fail', () => {
  const box = setUp('claude', 'cron');
  expect(found(box, 'broken', { env: { NEEDS_DIR: box.at('other') } })).toMatchObject({
    'claude.hooks': saying(`uses the store ${box.store}`),
    'claude.sandbox': saying('does not list'),
    cron: saying('uses the store'),
  });
  expect(found(box, 'broken', { env: { NEEDS_HOST: 'attic' } })['claude.hooks']).toContain('the host desk, not attic');
});

test.each([
  ['claude', SETTINGS, '{', '{"disableAllHooks": true,', 'claude.hooks', 'disableAllHooks'],
  ['claude', SETTINGS, '"Notification"', '"Notified"', 'claude.hooks', 'no hooks for Notification.'],
  ['claude', SETTINGS, '"asyncRewake"', '"async"', 'claude.hooks', 'SessionStart (wake)'],
  ['claude', SETTINGS, '{', '{"env": {"NEEDS_DIR": "/else"},', 'claude.sandbox', 'asks to /else'],
  ['claude', SETTINGS, '{', '{,', 'claude.settings', 'not valid JSON'],
  ['codex', CONFIG, /^/, '[features]\nhooks = false\n', 'codex.hooks', 'features.hooks'],
  ['codex', CONFIG, /^/, '= 1\n', 'codex.settings', 'not valid TOML'],
  ['codex', CONFIG, 'the store"]', 'the"]', 'codex.sandbox', 'does not list'],
  ['codex', CONFIG, /^/, '', 'codex.trust', 'not trusted'],
])('%s: %s with %s as %s', (client, path, from, to, name, message) => {
  const box = setUp(client);
  box.change(path, from, to);
  expect(found(box)[name]).toContain(message);
});

test("Codex's trust holds for one command, while it is switched on", () => {
  const box = setUp();
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'needs hook codex' }] }] };
  const file = box.write(box.at('.codex/hooks.json'), JSON.stringify({ hooks }));
  const identity =
    '{"event_name":"stop","hooks":[{"async":false,"command":"needs hook codex","timeout":600,"type":"command"}]}';
  const hash = createHash('sha256').update(identity).digest('hex');
  box.write(box.at(CONFIG), `[hooks.state."${file}:stop:0:0"]\ntrusted_hash = "sha256:${hash}"\n`);
  expect(found(box, 'ok')).toHaveProperty(['codex.trust']);
  box.change(CONFIG, /$/, 'enabled = false\n');
  expect(found(box)['codex.trust']).toContain('switched off: Stop');
  box.change('.codex/hooks.json', 'hook codex', 'hook codex --dir /else');
  expect(found(box)['codex.trust']).toContain('not trusted');
});

test("a project's own settings can switch the hooks off", () => {
  const box = setUp('claude');
  const file = box.write('.claude/settings.local.json', '{"disableAllHooks": true}');
  expect(found(box)).toEqual({ 'claude.hooks': saying(file) });
});

test('an older skill is a warning', () => {
  const box = setUp('claude');
  box.change('.claude/skills/needs/SKILL.md', 'Asking the person', 'Asking');
  expect(found(box, 'warning')['claude.skill']).toContain('needs setup claude');
});

test('a broken config or store does not stop the other checks', () => {
  const box = setUp('claude');
  box.write(`${box.store}/store.json`, '{"format": 99}');
  expect(found(box)).toEqual({ store: saying('Upgrade needs') });
  box.configure({ peer: [], minDeadline: 'soon' });
  expect(found(box)).toEqual({ config: expect.stringMatching(/peers[\s\S]*minDeadline|minDeadline[\s\S]*peers/) });
  expect(found(box, 'ok')).toHaveProperty(['claude.hooks']);
});

test('an unreadable record and a missing peer fail', () => {
  const box = machine();
  const { id } = box.add();
  box.write(`${box.store}/needs/${id}.yaml`, 'title: [');
  box.configure({ peers: [box.store, box.at('unmounted')] });
  expect(found(box)).toEqual({ records: saying(`needs/${id}.yaml`), peers: saying('unmounted is missing') });
});

test('a tick that has stopped fails, and so does a cron PATH without a client', () => {
  const box = setUp('cron');
  box.add();
  box.ok(['tick']);
  const [name] = fs.readdirSync(`${box.store}/hosts`);
  box.change(`the store/hosts/${name}`, /(publishedAt\W+)\d{4}/, '$12020');
  expect(found(box)).toEqual({ tick: saying('not run since 2020') });
  expect(found(box, 'warning', { env: { NEEDS_HOST: 'attic' } }).hosts).toContain('desk has published no health since');
  fs.mkdirSync(box.at('later'));
  fs.writeFileSync(box.at('later/codex'), '', { mode: 0o755 });
  expect(found(box, 'broken', { env: { PATH: `${box.bin}:${box.at('later')}` } }).cron).toContain('not find codex');
});

test("the provider's settings and key are checked, and the key is never shown", () => {
  const box = machine();
  const turnCheck = { provider: 'chat', url: 'http://me:hunter2@127.0.0.1:9/v1', model: 'm', keyEnv: 'MODEL_KEY' };
  box.configure({ turnCheck });
  expect(found(box)).toEqual({ provider: saying('Export MODEL_KEY') });
  expect(box.ok(['doctor'], { env: { MODEL_KEY: 'hunter2' } }).stdout).not.toContain('hunter2');
  box.configure({ turnCheck: { provider: 'chat' } });
  expect(box.run(['doctor']).stdout).toMatch(/turnCheck\.url[\s\S]*turnCheck\.model/);
});

test('a failure of a hook is broken at first, then a warning, then forgotten', () => {
  const box = machine();
  box.ok(['hook', 'claude'], { input: 'garbage' });
  expect(found(box)).toEqual({ failures: saying('1 hook failure in the last day') });
  const log = (hoursAgo) => {
    const trouble = { at: new Date(Date.now() - hoursAgo * 3_600_000), source: 'provider', message: '\x1b[2J 429' };
    box.write(box.at('.local/state/needs/errors.jsonl'), `null\n{\n${JSON.stringify(trouble)}\n`);
  };
  log(2);
  expect(found(box, 'warning').failures).toContain('1 provider failure');
  expect(box.ok(['doctor']).stdout).toContain('\\x1b[2J 429');
  log(25);
  expect(found(box, 'ok')).toHaveProperty('failures');
});

test('a client that is too old fails, by its files or else by its own word', () => {
  const box = setUp('claude', 'codex');
  box.program('claude', 'echo "2.1.99 (Claude Code)"');
  box.write(box.at('lib/codex/package.json'), '{"name": "@openai/codex", "version": "0.98.0"}');
  fs.chmodSync(box.write(box.at('lib/codex/bin/codex.js'), ''), 0o755);
  fs.symlinkSync(box.at('lib/codex/bin/codex.js'), box.at('bin/codex'));
  expect(found(box)).toMatchObject({ 'claude.version': saying('2.1.99'), 'codex.version': saying('0.98.0') });
  box.program('claude', 'echo "2.1.145 (Claude Code)"');
  expect(found(box, 'ok')).toHaveProperty(['claude.version']);
});

test.each([
  ['claude', '3.0.0', 'warning'],
  ['claude', '2.9.0', 'ok'],
  ['codex', '1.0.0', 'warning'],
  ['codex', '0.999.0', 'ok'],
  ['copilot', '2.0.1', 'warning'],
  ['gemini', '1.0.0', 'warning'],
  ['opencode', '1.19.5', 'ok'],
  ['opencode', 'opencode v2.0.9', 'warning'],
  ['opencode', 'opencode v2.2.5', 'ok'],
  ['opencode', 'opencode v10.0.0', 'warning'],
])('%s at %s is %s', (client, version, status) => {
  const box = machine();
  box.program(client, `echo "${version}"`);
  box.ok(['setup', client]);
  expect(found(box, status)).toHaveProperty([`${client}.version`]);
});

test('set-up says how to see that events arrive, and doctor wants one, and another after an upgrade', () => {
  const box = machine();
  box.program('opencode', 'echo 2.2.5');
  expect(box.ok(['setup', 'opencode']).stdout).toMatch(/To see that events arrive.*\n$/);
  expect(box.run(['setup', '--yes']).stdout).toMatch(/To see that events arrive.*\n$/);
  box.ok(['hook', 'claude'], { input: JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'other' }) });
  expect(found(box, 'skipped')).toMatchObject({ events: saying('No event from OpenCode is on record') });
  box.ok(['hook', 'opencode'], { input: JSON.stringify({ type: 'session.created', session_id: 'ses_1' }) });
  expect(found(box, 'ok')).toMatchObject({ events: saying('An event from OpenCode arrived') });
  box.program('opencode', 'echo 2.3.0');
  expect(found(box, 'warning')).toMatchObject({ events: saying('was installed') });
});
