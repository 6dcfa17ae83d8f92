import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jobsEnded } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { filesIn, sandbox, until } from '../support/sandbox';
import { apart, checkout, working } from './fixture';

const diffOf = (box) => box.json(['show', 's1', '--diff']);

test('it has the commits, edits and new files of the task, and nothing from before it or ignored', () => {
  const box = checkout();
  box.write('mine.txt', 'My own notes\n');
  box.write('db.ts', 'size = 10\nidle = 5\n');
  const { agent } = working(box);
  box.write('a b/naïve "name".ts', 'one\n');
  box.git('add', 'a b');
  box.git('commit', '-qm', 'Add a file');
  agent.send(e.stop('Shall I go on?'), e.prompt('yes'));
  box.write('db.ts', 'size = 20\nidle = 5\n');
  box.write('new.ts', `token = "${e.TOKEN}"\n`);
  box.write('build/out.js', 'ignored\n');
  const repository = filesIn(join(box.project, '.git'));
  agent.send(e.stop());
  const { commits, files, changes } = diffOf(box);
  expect([commits, files]).toEqual([
    [expect.stringMatching(/^\w+ Add a file$/)],
    [
      { path: 'a b/naïve "name".ts', diff: 'new file mode 100644\n@@ -0,0 +1 @@\n+one\n' },
      { path: 'db.ts', diff: '@@ -1,2 +1,2 @@\n-size = 10\n+size = 20\n idle = 5\n' },
      { path: 'new.ts', diff: expect.stringContaining('+token = "[masked 1]"') },
    ],
  ]);
  expect([agent.row().changes, changes.files]).toEqual([changes, 3]);
  expect(box.ok(['status']).stdout).toContain('[1 commit, 3 files +3 −1]');
  expect(filesIn(join(box.project, '.git'))).toEqual(repository);
  agent.send(e.prompt('Now write the changelog'));
  expect(diffOf(box)).toMatchObject({ commits: [], files: [] });
});

test('a deleted file, a binary one and a link are told, also before the first commit', () => {
  const box = sandbox();
  box.git('init', '-q');
  for (const name of ['gone', 'kind']) box.write(name, 'text\n');
  working(box);
  for (const name of ['gone', 'kind']) fs.rmSync(join(box.project, name));
  fs.symlinkSync('/etc/passwd', join(box.project, 'kind'));
  box.write('picture.png', Buffer.from([0, 1, 2]));
  expect(diffOf(box).files).toEqual([
    { path: 'gone', diff: expect.stringMatching(/^deleted file/) },
    { path: 'kind', diff: expect.stringContaining('+/etc/passwd') },
    { path: 'picture.png', diff: expect.stringContaining('Binary files') },
  ]);
});

test("no program that the project's config names is run", () => {
  const box = checkout();
  const ran = join(box.home, 'ran');
  for (const key of ['filter.x.clean', 'diff.x.textconv', 'diff.external', 'core.fsmonitor'])
    box.git('config', key, `: > '${ran}'`);
  box.write('.gitattributes', '* filter=x diff=x\n');
  const { agent } = working(box);
  box.write('db.ts', 'size = 30\n');
  agent.send(e.stop());
  expect([diffOf(box).files.length, fs.existsSync(ran)]).toEqual([1, false]);
});

test('what is past the limit is named, with the limit', () => {
  const { box } = working(checkout());
  box.write('dump.sql', 'x'.repeat(2 ** 21));
  box.write('long.txt', 'line\n'.repeat(10_001));
  box.write('small.txt', 'line\n');
  expect(diffOf(box)).toMatchObject({ files: [{ path: 'small.txt' }], leftOut: ['long.txt', 'dump.sql'] });
  expect(box.ok(['show', 's1', '--diff']).stdout).toContain(
    'at most 200 files, 10000 changed lines and 512 KiB: 2 files.',
  );
});

test('outside a checkout it says why, and an agent is refused', () => {
  const { box } = working();
  expect(box.run(['show', 's1', '--diff'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('no git checkout'),
  });
  expect(box.run(['show', 's1', '--diff'], { session: 's2' }).stderr).toContain('Only the person');
});

test('another host gets it on request, sealed, and only the summary before', async () => {
  const { desk, laptop, agent, sync } = apart(checkout());
  desk.write('db.ts', 'size = 4242\n');
  agent.send(e.stop());
  sync();
  expect(laptop.json(['status']).unread[0].changes).toMatchObject({ files: 1, names: ['db.ts'] });
  expect(fs.existsSync(join(desk.store, 'reviews'))).toBe(false);
  const asking = laptop.start(['show', 's1', '--diff']);
  await until(() => asking.stderr.includes('Asking desk'));
  sync();
  await jobsEnded(desk);
  sync();
  expect((await asking.done).stdout).toContain('+size = 4242');
  expect(JSON.stringify([filesIn(desk.store), filesIn(laptop.store)])).not.toContain('size = 4242');
});

test("a new private file is masked, the project's own list of ignored files counts, and a heap of files is only named", () => {
  const box = checkout();
  box.git('config', 'core.excludesFile', box.write(join(box.home, 'ignored'), 'notes.txt\n'));
  working(box);
  box.write('.env', 'STRIPE=plainsecretvalue\n');
  box.write('notes.txt', 'Mine\n');
  for (let at = 0; at < 10; at++) box.write(`dump/${at}.bin`, Buffer.alloc(1_000_000 + at));
  const { files, leftOut } = diffOf(box);
  expect(files[0]).toEqual({ path: '.env', diff: expect.stringMatching(/\+STRIPE=\[masked \d\]/) });
  expect([files.length, leftOut]).toEqual([9, ['dump/8.bin', 'dump/9.bin']]);
});
