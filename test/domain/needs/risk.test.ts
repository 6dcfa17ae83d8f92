import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assessRisk } from '../../../src/domain/needs/risk';

const ROOT = '/srv/schemas/shop';
const SETTINGS = { schemaPaths: [], highFiles: 10, highLines: 500, mediumFiles: 2, mediumLines: 50 };
const file = (path, added = 'x', changedLines = 1) => ({
  path: `${ROOT}/${path}`,
  diff: `@@\n${added.replace(/^/gm, '+')}\n`,
  changedLines,
});
const assess = (input, settings = {}) =>
  assessRisk(
    {
      kind: 'edit',
      title: '',
      why: '',
      note: '',
      options: [],
      files: [],
      projectRoot: ROOT,
      unrestorable: [],
      ...input,
    },
    { ...SETTINGS, ...settings },
  );

test('a choice with files is an edit, and one that names money is a spend', () => {
  expect(assess({ kind: 'choice', files: [file('a.ts')] })).toMatchObject({
    kind: 'edit',
    raisedBecause: 'it has files',
  });
  expect(assess({ kind: 'choice', note: '$40' })).toMatchObject({ kind: 'spend', reversible: false, impact: 'high' });
  expect(assess({ kind: 'choice', note: '`$1`' })).toMatchObject({ kind: 'choice', raisedBecause: undefined });
});

test.each([
  'db/migrations/4.js',
  'schemas/a.ts',
  'db/schema.rb',
  'a.sql',
  'a.prisma',
  'a.proto',
  'a.graphql',
  'api/openapi.yaml',
])('%s is a schema', (path) => {
  for (const kind of ['choice', 'edit']) {
    expect(assess({ kind, files: [file(path)] })).toMatchObject({
      kind: 'schema',
      raisedBecause: expect.stringContaining(path),
    });
  }
});

test.each([
  ['src/a.ts', [], 'edit'],
  ['myschemas/a.ts', [], 'edit'],
  ['a/models/b.py', ['models/'], 'schema'],
  ['a/models/b.py', ['/models'], 'edit'],
  ['a/b.avsc', ['*.avsc'], 'schema'],
  ['a/b.avsc', ['*.avsc', '!a/'], 'edit'],
  ['db/x/y.ts', ['db/**'], 'schema'],
])('%s with the patterns %j is %s', (path, schemaPaths, kind) => {
  expect(assess({ files: [file(path)] }, { schemaPaths }).kind).toBe(kind);
});

test('a path outside the project is no schema', () => {
  expect(assess({ files: [{ ...file(''), path: `${ROOT}-old/migrations/a.js` }] }).kind).toBe('edit');
});

test.each([
  ['a.ts', 'run("CREATE TABLE t (id int)")', 'schema'],
  ['a.py', 'run("alter table t add c int")', 'schema'],
  ['a.ts', 'label = "Create table"', 'edit'],
  ['a.sql', 'drop table users;', 'irreversible'],
  ['a.sql', 'ALTER TABLE t\n  DROP\n  COLUMN c;', 'irreversible'],
  ['a.sql', 'alter table t drop c;', 'irreversible'],
  ['a.sql', 'alter table t drop constraint c;', 'schema'],
  ['a.sql', 'truncate users;', 'irreversible'],
  ['a.ts', 'run(`TRUNCATE TABLE logs`)', 'irreversible'],
  ['a.ts', "run('delete from users')", 'irreversible'],
  ['a.ts', 'run("drop table if exists a")', 'irreversible'],
  ['a.ts', 'glob("src/*"); run("DROP TABLE a"); glob("*/b")', 'irreversible'],
  ['a.ts', 'run("DELETE FROM a")\nrows.where(b)', 'irreversible'],
  ['a.sh', 'kubectl exec db -- psql -c "DROP TABLE a"', 'irreversible'],
  ['a.sql', 'DELETE FROM a;\nDELETE FROM b WHERE id = 1;', 'irreversible'],
  ['a.sql', 'DELETE FROM a -- WHERE id = 1', 'irreversible'],
  ['a.sql', 'DELETE FROM a\nWHERE id = 1;', 'schema'],
  ['a.ts', 'run("DELETE FROM a " +\n"WHERE id = 1")', 'edit'],
  ['a.sql', '-- DROP TABLE a;\n/*\nDROP TABLE b;\n*/', 'schema'],
  ['a.ts', 'go(); // DROP TABLE a\n * DROP TABLE b', 'edit'],
  ['a.py', 'go()  # DROP TABLE a', 'edit'],
  ['notes.md', 'DROP TABLE a; CREATE TABLE b (c int);', 'edit'],
  ['a.tsx', '<p className="truncate table-cell">Delete from cart</p><b className="truncate table" />', 'edit'],
  ['a.ts', 'say("delete from the list")', 'edit'],
])('%s adding %j is %s', (path, added, kind) => {
  expect(assess({ files: [file(path, added)] }).kind).toBe(kind);
});

test('deleting a file that git could not restore is irreversible', () => {
  expect(assess({ kind: 'schema', unrestorable: [`${ROOT}/a.db`] })).toMatchObject({
    kind: 'irreversible',
    raisedBecause: 'git could not restore a.db',
  });
});

test.each([
  'git push --force',
  'Run `git push origin main -f`',
  'rm -rf uploads',
  'sudo rm -fr /data',
  'rm -r -f a',
  'terraform destroy',
  'git reset --hard',
  'then drop table users',
  'DELETE FROM users with no WHERE',
])('naming %j is irreversible', (text) => {
  expect(assess({ kind: 'choice', note: text }).kind).toBe('irreversible');
  expect(assess({ options: [{ label: text, consequence: 'c' }] }).kind).toBe('irreversible');
  expect(assess({ options: [{ label: 'l', consequence: text }] }).kind).toBe('irreversible');
});

test.each([
  'git push --follow-tags',
  'git push, then tail -f log',
  'rm -f a.tmp',
  'terraform plan',
  'Delete from the list',
  'delete from cache',
  'truncate table cells',
  'DELETE FROM a WHERE id = 1',
])('naming %j is not', (note) => {
  expect(assess({ kind: 'choice', note }).kind).toBe('choice');
});

test.each([
  ['edit', 2, 25, 'low'],
  ['edit', 3, 1, 'medium'],
  ['edit', 1, 51, 'medium'],
  ['edit', 10, 50, 'medium'],
  ['edit', 11, 1, 'high'],
  ['schema', 1, 501, 'high'],
  ['schema', 1, 1, 'medium'],
  ['credential', 0, 0, 'medium'],
  ['constraint', 0, 0, 'medium'],
  ['quota', 0, 0, 'low'],
  ['spend', 0, 0, 'high'],
  ['irreversible', 0, 0, 'high'],
])('%s with %i files of %i lines has %s impact', (kind, count, lines, impact) => {
  const files = Array.from({ length: count }, (_, index) => file(`${index}.ts`, 'x', lines));
  expect(assess({ kind, files })).toMatchObject({
    kind,
    impact,
    reversible: kind !== 'spend' && kind !== 'irreversible',
  });
});

test('the config moves the numbers', () => {
  expect(assess({ files: [file('a.ts', 'x', 6)] }, { highLines: 5 })).toMatchObject({
    impact: 'high',
    impactBecause: 'it changes 6 lines, over 5',
  });
});

test('destructive evidence makes any kind irreversible in fact, and no kind is lowered', () => {
  const fixed = fc.constantFrom('spend', 'irreversible', 'credential', 'quota', 'constraint');
  const check = fc.property(fixed, fc.string(), fc.string(), (kind, note, added) => {
    const risk = assess({ kind, note: `${note}\nrm -rf a`, files: [file('a.ts', added)] });
    expect(risk).toMatchObject({ kind, reversible: false, impact: 'high', raisedBecause: undefined });
  });
  fc.assert(check, { seed: 1 });
});
