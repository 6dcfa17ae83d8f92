import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { filesIn, sandbox } from '../../support/sandbox';

import { addEdit, OPTIONAL, tryAdd } from './asks';

test('the record holds its origin, derived facts and an id in JST', () => {
  const box = sandbox();
  const need = box.add({ title: '😀'.repeat(80) });
  const jst = new Date(Date.parse(need.createdAt) + 9 * 3600_000).toISOString().replace(/\D/g, '');
  expect(need.id).toMatch(new RegExp(`^${jst.slice(2, 8)}-${jst.slice(8, 12)}-[0-9a-f]{4}$`));
  expect(need).toMatchObject({
    pane: { host: 'desk', paneId: '%0', loc: 'no-tmux', sessionId: 's1', cwd: box.project },
    level: 'blocking',
    reversible: true,
    impact: 'low',
    default: '',
    decideBy: '',
    seenAt: '',
    withdrawnAt: '',
    status: 'open',
    ruling: null,
    seen: false,
    overdue: false,
    held: false,
    evidenceState: 'none',
  });
  expect(box.add({ title: need.title }).id).toBe(need.id);
});

test.each([
  ['edit', ''],
  ['schema', ''],
  ['choice', ''],
  ['spend', 'A lot'],
  ['irreversible', ''],
  ['credential', ''],
  ['quota', 'Too many'],
  ['constraint', ''],
])('%s is refused without its evidence', (kind, note) => {
  const box = sandbox();
  expect(tryAdd(box, { kind, evidence: { note } }).status).toBe(3);
  expect(filesIn(box.store)).toEqual({});
});

test.each([
  ['spend', 'high', false],
  ['irreversible', 'high', false],
  ['credential', 'medium', true],
  ['quota', 'low', true],
  ['constraint', 'medium', true],
])('%s has %s impact', (kind, impact, reversible) => {
  const note = kind === 'spend' ? '$40 a month' : 'The limit is 500 requests';
  expect(sandbox().add({ kind, evidence: { note } })).toMatchObject({ kind, impact, reversible });
});

test.each([
  { default: 'y' },
  { ...OPTIONAL, decideBy: '1m' },
  { ...OPTIONAL, level: 'blocking' },
  { ...OPTIONAL, kind: 'irreversible' },
  { ...OPTIONAL, kind: 'constraint' },
  { impact: 'low' },
  { reversible: true },
])('a rule refuses %j', (ask) => {
  expect(tryAdd(sandbox(), ask).status).toBe(3);
});

test('one refusal holds every problem, echoes no secret and writes nothing', () => {
  const box = sandbox();
  const token = `ghp_${'aB3dE6gH9jK2mN5pQ8'.repeat(2)}`;
  const result = tryAdd(box, {
    kind: 'edit',
    title: 'x'.repeat(81),
    why: 'One. Two. Three. Four.',
    recommendation: 'z',
    evidence: { note: token },
  });
  expect(result.status).toBe(3);
  expect(result.json.error.problems.map(({ field }) => field)).toEqual(
    expect.arrayContaining(['title', 'why', 'recommendation', 'evidence.files', 'evidence.note']),
  );
  expect(result.stdout + result.stderr).not.toContain(token);
  expect(filesIn(box.store)).toEqual({});
});

test('evidence raises the kind', () => {
  const box = sandbox();
  expect(addEdit(box, { kind: 'choice' })).toMatchObject({
    kind: 'edit',
    evidenceState: 'fresh',
    evidence: { files: [{ path: `${box.project}/pool.ts` }] },
  });
  expect(box.add({ evidence: { note: 'Needs git push --force' } }).kind).toBe('irreversible');
});

test('flags make a need, and a dry run makes none', () => {
  const box = sandbox();
  const args = [
    'add',
    '--kind',
    'choice',
    '--title',
    'Go?',
    '--why',
    'Ready.',
    '--option',
    'y|Go|a|b',
    '--option',
    'n|Stay|c',
    '--recommend',
    'y',
    '--note',
    'Read it',
    '--default',
    'y',
    '--decide-by',
    '2099-01-05 09:00',
    '--tz',
    'Asia/Tokyo',
  ];
  const need = box.json([...args, '--dry-run']);
  expect([need.level, need.options[0].consequence, Date.parse(need.decideBy)]).toEqual([
    'optional',
    'a|b',
    Date.UTC(2099, 0, 5),
  ]);
  expect(filesIn(box.store)).toEqual({});
  expect(box.ok(args).stdout).toMatch(/^\d{6}-\d{4}-[0-9a-f]{4}\n$/);
});

test.each([
  { title: 'Two\nlines' },
  { why: '一。二。三。四。' },
  { options: [] },
  { recommendation: '' },
  { kind: 'other' },
  { options: ['y', 'Y'].map((key) => ({ key, label: key, consequence: key })) },
  { options: ['y', 'a b'].map((key) => ({ key, label: key, consequence: key })) },
  { options: ['y', 'n'].map((key) => ({ key, label: '', consequence: key })) },
])('the record does not admit %j', (ask) => {
  const box = sandbox();
  expect([2, 3]).toContain(tryAdd(box, ask).status);
  expect(filesIn(box.store)).toEqual({});
});

test('an evidence file over 32 MiB is refused by name', () => {
  const box = sandbox();
  fs.truncateSync(box.write('big', ''), 32 * 2 ** 20 + 1);
  expect(tryAdd(box, { evidence: { files: [{ path: 'big', content: 'x' }] } }).stdout).toContain('32 MiB');
});
