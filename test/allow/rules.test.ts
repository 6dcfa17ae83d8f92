import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { bash, dialogsIn, request, session } from '../dialogs/waiting';
import { agentIn, eventsOf } from '../faces/hook/agent';
import { checkout } from '../steering/fixture';
import { minutesLater } from '../support/clock';
import { laptopFor } from '../support/laptop';
import { sandbox, until } from '../support/sandbox';

const ALLOWED = { behavior: 'allow' };
const allow = (box, ...args) => box.json(['allow', 'add', ...args]).rules;
const rulesIn = (box) => box.json(['allow', 'list']).rules;

/** Whether a rule answers this event. Otherwise its dialog comes to the inbox, where it is denied. */
async function isAnswered(box, event, options = {}) {
  const agent = agentIn(box, `s${Math.random()}`.replace('.', ''), options);
  const hook = box.start(['hook', 'claude', '--wait'], agent.options(event));
  const open = await until(() => hook.child.exitCode !== null || dialogsIn(box).find(({ answerable }) => answerable));
  if (open.id) box.ok(['answer', open.id, 'deny']);
  return (await hook.done).json.hookSpecificOutput.decision.behavior === 'allow';
}

test('a rule answers with no wait, and the history, the list and the inbox count it', async () => {
  const { box, agent } = session();
  expect(rulesIn(box)).toEqual([]);
  const [{ id, until: end }] = allow(box, 'npm test', 'git status');
  expect((Date.parse(end) - Date.now()) / 86_400_000).toBeCloseTo(30, 1);
  const { stdout } = box.ok(['hook', 'claude', '--wait'], agent.options(bash('npm test 2>&1 | tail -20')));
  expect(JSON.parse(stdout).hookSpecificOutput.decision).toEqual(ALLOWED);
  expect(eventsOf(box, 'agent.waiting')).toEqual([]);
  expect(eventsOf(box, 'dialog.answered')).toMatchObject([{ by: 'rule', decision: 'allow' }]);
  const [entry] = box.json(['history']).entries;
  expect(entry).toMatchObject({ by: 'rule', rules: ['npm test'], status: 'answered', project: 'project' });
  expect(box.ok(['history']).stdout).toContain('allowed, by rule “npm test”');
  expect(box.ok(['show', entry.id]).stdout).toContain('It was allowed by rule “npm test”.');
  expect(rulesIn(box)).toMatchObject([
    { words: 'git status', answered: 0 },
    { id, answered: 1, until: end },
  ]);
  expect(box.ok(['status']).stdout).toContain('Rules answered 1 in the last day.');
  expect(box.json(['status'], minutesLater(25 * 60)).answeredByRule).toBe(0);
  expect(box.json(['check']).defects).toEqual([]);
});

test('a new rule settles the open dialogs that it covers, and no other', async () => {
  const { box, ask } = session();
  const [covered, other] = [await ask(bash('npm test -- a')), await ask(bash('npm test && npm publish'))];
  expect(box.json(['show', covered.id]).suggestions).toEqual(['npm test']);
  allow(box, 'npm test');
  expect(await covered.decision()).toEqual(ALLOWED);
  expect(dialogsIn(box).map(({ id }) => id)).toEqual([other.id]);
  expect(box.ok(['show', other.id]).stdout).toMatch(/starts with: npm publish\n.*In project.*30 days/);
  expect(box.json(['history']).entries).toMatchObject([{ id: covered.id, by: 'rule' }]);
  expect(rulesIn(box)).toMatchObject([{ answered: 1 }]);
});

test('a rule answers a subagent whose dialog cannot wait', () => {
  const { box, agent } = session();
  allow(box, 'npm test');
  expect(box.ok(['hook', 'claude', '--wait'], agent.options(bash('npm test', { agent_id: 'a1' }))).stdout).toContain(
    'allow',
  );
});

test('what asks for more than the rule says comes to the person', async () => {
  const box = sandbox();
  allow(box, 'npm test', 'mcp__db__query');
  fs.symlinkSync(box.home, join(box.project, 'out'));
  expect(await isAnswered(box, request('mcp__db__query', { sql: 'select 1' }))).toBe(true);
  for (const event of [
    request('Bash', { command: 'npm test', dangerouslyDisableSandbox: true }),
    request('PowerShell', { command: 'npm test' }),
    request('mcp__box__run', { command: 'npm test' }),
    request('mcp__db__query', { sql: 'DROP TABLE users;' }),
    request('ExitPlanMode', { plan: 'npm test' }),
    bash('cd out && npm test'),
    bash('npm test out/a.js'),
    bash('npm test out/../a'),
  ])
    expect(await isAnswered(box, event), JSON.stringify(event)).toBe(false);
});

test("a rule holds in its project's worktrees, and not in another project, even of the same name", async () => {
  const box = checkout();
  const [tree, twin] = [join(box.home, 'tree'), join(box.home, 'other/project')];
  box.git('worktree', 'add', '-q', tree);
  box.git('init', '-q', twin);
  allow(box, 'npm test');
  expect(await isAnswered(box, bash('npm test', { cwd: tree }))).toBe(true);
  expect(await isAnswered(box, bash(`cd ${tree} && npm test`))).toBe(true);
  expect(await isAnswered(box, bash('npm test', { cwd: twin }))).toBe(false);
  expect(await isAnswered(box, bash('npm test', { cwd: box.bin }))).toBe(false);
  allow(box, 'npm test', '--project', 'BIN');
  expect(await isAnswered(box, bash('npm test', { cwd: box.bin }))).toBe(true);
});

test('a rule ends in time or by removal, and adding it again renews it', async () => {
  const box = sandbox();
  const [{ id }] = allow(box, 'npm test', '--for', '8h');
  expect(await isAnswered(box, bash('npm test'), minutesLater(8 * 60 - 5))).toBe(true);
  expect(box.json(['allow', 'check', 'npm test'], minutesLater(8 * 60 + 1)).allowed).toBe(false);
  expect(allow(box, "npm  'test'")).toMatchObject([{ id, answered: 1 }]);
  box.ok(['allow', 'remove', id.slice(0, 4)]);
  expect(rulesIn(box)).toEqual([]);
  expect(await isAnswered(box, bash('npm test'))).toBe(false);
  expect(box.run(['allow', 'remove', id]).status).toBe(4);
});

test('a bad rule, span or caller adds none', () => {
  const box = sandbox();
  const statusOf = (args, options) => box.run(['allow', 'add', ...args], options).status;
  expect(['bash', 'python3 -c', 'npx', 'sudo'].map((words) => statusOf(['make', words]))).toEqual([3, 3, 3, 3]);
  expect(
    [['--for', 'soon'], ['--for', '2000d'], ['--project', ' '], ['']].map((more) => statusOf(['make', ...more])),
  ).toEqual([2, 2, 2, 2]);
  expect(statusOf(['make'], { session: 's1' })).toBe(3);
  expect(rulesIn(box)).toEqual([]);
  expect(box.run(['allow', 'remove', allow(box, 'make')[0].id], { session: 's1' }).status).toBe(3);
});

test('check reads a command a line, as people save such files', () => {
  const box = sandbox();
  allow(box, 'npm test');
  const lines = ['npm test | tail', 'npm test && npx tsc -b', 'npm test > x'].map((command) =>
    JSON.stringify({ command }),
  );
  const { stdout } = box.ok(['allow', 'check', '--jsonl'], { input: `\ufeff${lines.join('\r\n')}\r\n\r\n` });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { allowed: true, suggestions: [] },
    { allowed: false, suggestions: ['npx tsc'] },
    { allowed: false, suggestions: [] },
  ]);
  expect(box.run(['allow', 'check', '--jsonl'], { input: `${lines[0]}\n{}` })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('Line 2'),
  });
});

test("the person's gate has its say on a rule's answer", async () => {
  const box = sandbox();
  box.configure({ hooks: [{ on: 'before:dialog.answer', run: `case "$(cat)" in *'"by":"rule"'*) exit 1;; esac` }] });
  allow(box, 'npm test');
  expect(await isAnswered(box, bash('npm test'))).toBe(false);
});

describe("a rule is the person's word", () => {
  const fileOf = (box, { id }) => join(box.store, `rules/${id}.json`);

  test.each([false, true])(
    'one that is edited, forged or put back does not answer (trustStore: %s)',
    async (trustStore) => {
      const box = sandbox();
      box.configure({ trustStore });
      const [rule] = allow(box, 'npm test');
      const original = box.read(fileOf(box, rule));
      box.write(fileOf(box, rule), original.replace('"test"', '"publish"'));
      expect(await isAnswered(box, bash('npm publish'))).toBe(false);
      expect(rulesIn(box)).toMatchObject([{ unverified: { what: 'rule' } }]);
      const { proof: _proof, ...forged } = { ...JSON.parse(original), id: '00000000', words: ['make'] };
      box.write(fileOf(box, forged), JSON.stringify(forged));
      expect(await isAnswered(box, bash('make'))).toBe(false);
      box.ok(['allow', 'remove', rule.id]);
      box.write(fileOf(box, rule), original);
      box.write(fileOf(box, { id: '11111111' }), original);
      expect(await isAnswered(box, bash('npm test'))).toBe(false);
    },
  );

  test('it answers on another host for as long as that trusts its own', async () => {
    const { box: desk, ask } = session();
    const { laptop, sync, fingerprint } = laptopFor(desk, false);
    const open = await ask(bash('npm test'));
    desk.ok(['tick']);
    sync();
    expect(laptop.json(['allow', 'add', 'npm test']).notTrusted).toEqual(['desk']);
    sync();
    await pause(1300);
    expect(dialogsIn(desk)).toHaveLength(1);
    expect(rulesIn(desk)).toMatchObject([{ unverified: { mend: 'needs trust laptop' } }]);
    desk.ok(['trust', 'laptop', '--fingerprint', fingerprint]);
    expect(await open.decision()).toEqual(ALLOWED);
    sync();
    expect(rulesIn(laptop)).toMatchObject([{ answered: 1, host: 'laptop' }]);
    expect(laptop.json(['status']).answeredByRule).toBe(1);
    desk.ok(['trust', 'laptop', '--remove']);
    expect(await isAnswered(desk, bash('npm test'))).toBe(false);
  });

  test('a removal stops it even on a host that cannot prove the removal', async () => {
    const desk = sandbox();
    const { laptop, sync } = laptopFor(desk, false);
    const [{ id }] = allow(desk, 'npm test');
    sync();
    laptop.ok(['allow', 'remove', id]);
    sync();
    expect(await isAnswered(desk, bash('npm test'))).toBe(false);
  });
});

test('the hook loads the shell parser only where there is a rule to try', async () => {
  const box = sandbox();
  const log = join(box.home, 'loaded');
  const spy = box.write(
    'spy.cjs',
    `process.on('exit', () => require('fs').writeFileSync('${log}', Object.keys(require.cache).join()))`,
  );
  const loadsParser = async () => {
    await isAnswered(box, bash('npm test'), { env: { NODE_OPTIONS: `--require ${spy}` } });
    return box.read(log).includes('unbash');
  };
  allow(box, 'npm test', '--project', 'another');
  expect(await loadsParser()).toBe(false);
  allow(box, 'npm test');
  expect(await loadsParser()).toBe(true);
});

test('the library adds, tries, lists and removes a rule', async () => {
  const box = sandbox();
  const script = box.write(
    'use.cjs',
    `const { rules } = require(${JSON.stringify(join(box.needs, '../../dist'))}).openStore();
    const [{ id }] = rules.add(['make'], { for: '1h' }).rules;
    console.log(JSON.stringify([rules.check('make -j2'), rules.list().rules.length, rules.remove(id).words, rules.check('make')]));`,
  );
  expect((await box.start([], { script }).done).json).toEqual([
    { allowed: true, suggestions: [] },
    1,
    'make',
    { allowed: false, suggestions: ['make'] },
  ]);
});
