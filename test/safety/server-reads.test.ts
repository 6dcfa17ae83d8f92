import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reachOf } from '../../src/app/evidence/reach';
import { mcpIn, mcpOver } from '../support/mcp';
import { anAsk, filesIn, sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';

const PRIVATE = 'kept at home';
const PNG = Buffer.from('\x89PNG\r\n\x1a\n and more', 'latin1');
const changing = (...files) => anAsk({ kind: 'edit', evidence: { files, note: 'The old text is lost.' } });
const withDiff = (diff) => ({ ...changing(), diff });
const moved = (how, from, to) => `diff --git a/${from} b/${to}\n${how} from ${from}\n${how} to ${to}\n`;

/** A repository with `a.ts`, in a home with `private/notes.txt` and `private/shot.png`. */
function machine() {
  const box = sandbox();
  box.git('init', '-q');
  box.write('a.ts', 'one\n');
  box.write('sub/b.ts', 'one\n');
  const outside = box.write('../private/notes.txt', `${PRIVATE}\n`);
  box.write('../private/shot.png', PNG);
  const link = (target, path) => fs.symlinkSync(target, join(box.project, path));
  return { box, outside, link };
}

test.each(['stdio', '/mcp'])(
  '%s refuses every way to a file outside, in words that do not tell if it exists',
  async (face) => {
    const { box, outside, link } = machine();
    link('../private/notes.txt', 'linked.txt');
    link('../private', 'folder');
    link('../private/../project/a.ts', 'back.ts');
    box.write('../project-2/c.ts', 'one\n');
    const mcp = await (face === 'stdio' ? mcpIn(box, { session: 's1' }) : mcpOver(await serveIn(box)));
    const { id } = await mcp.ok('needs_add', changing({ path: 'a.ts', old: 'one', new: 'two' }));
    const hunk = '@@ -1 +1 @@\n-kept at work\n+x\n';
    const paths = [outside, '../private/notes.txt', 'sub/../../private/notes.txt', '~/private/notes.txt', 'linked.txt'];
    const asks = [...paths, 'folder/notes.txt', 'back.ts', '../project-2/c.ts', '/proc/self/environ'].flatMap(
      (path) => [
        changing({ path, content: 'x\n' }),
        changing({ path, old: 'kept at work', new: 'x' }),
        changing({ path, diff: hunk }),
        withDiff(`--- ${path}\n+++ ${path}\n${hunk}`),
        withDiff(moved('rename', path, 'new.txt')),
        withDiff(moved('rename', 'a.ts', path)),
        { ...changing({ path: 'a.ts', content: 'two\n' }, { diff: moved('copy', path, 'new.txt') }) },
        anAsk({ attach: [path.replace('notes.txt', 'shot.png')] }),
      ],
    );
    const refusals = async () => {
      const texts = [];
      for (const ask of asks)
        texts.push(await mcp.refusal('needs_add', ask), await mcp.refusal('needs_amend', { id, ...ask }));
      return texts;
    };
    const stored = filesIn(join(box.store, 'needs'));
    const texts = await refusals();
    for (const text of texts) expect(text).toMatch(/reads only inside.*your own shell/s);
    expect(texts.join()).not.toContain(PRIVATE);
    fs.rmSync(join(box.home, 'private'), { recursive: true });
    expect(await refusals()).toEqual(texts);
    expect(filesIn(join(box.store, 'needs'))).toEqual(stored);
  },
);

test('a hard link, a name that git took the root off, the state folder and a cwd argument lead nowhere', async () => {
  const { box, outside } = machine();
  fs.linkSync(outside, join(box.project, 'hard.txt'));
  box.write('state/needs/tokens.json', PRIVATE);
  const mcp = await mcpIn(box, { env: { XDG_STATE_HOME: join(box.project, 'state') } });
  const rooted = `diff --git a${outside} b/new.txt\n--- a${outside}\n+++ b/new.txt\n@@ -1 +1 @@\n-kept at work\n+x\n`;
  for (const [ask, words] of [
    [changing({ path: 'hard.txt', content: 'x\n' }), 'hard link'],
    [withDiff(rooted), 'does not exist'],
    [changing({ path: 'state/needs/tokens.json', content: 'x\n' }), 'reads only inside'],
    [{ ...changing({ path: 'notes.txt', old: 'kept', new: 'x' }), cwd: join(box.home, 'private') }, 'cwd'],
  ]) {
    const text = await mcp.refusal('needs_add', ask);
    expect([text.includes(words), text.includes(PRIVATE)]).toEqual([true, false]);
  }
});

test('the whole repository can be named from a folder of it, also through links that stay inside', async () => {
  const { box, outside, link } = machine();
  link('../a.ts', 'sub/inner.ts');
  link('project', '../alias');
  box.write('shot.png', PNG);
  const cwd = join(box.project, 'sub');
  const mcp = await mcpIn(box, { cwd });
  for (const path of ['a.ts', '../a.ts', 'inner.ts', join(box.home, 'alias/a.ts')]) {
    const ask = { ...changing({ path, old: 'one', new: 'two' }, { path: 'new/c.ts', content: 'x\n' }), dryRun: true };
    expect((await mcp.ok('needs_add', { ...ask, attach: ['../shot.png'] })).evidence.files).toHaveLength(2);
  }
  expect(box.add(changing({ path: outside, content: 'x\n' })).evidence.files[0].diff).toContain(PRIVATE);

  box.git('init', '-q', '../private');
  fs.rmSync(cwd, { recursive: true });
  link('../private', 'sub');
  expect(await mcp.refusal('needs_add', changing({ path: 'notes.txt', content: 'x\n' }))).toContain('reads no file');
});

test('a server in the home folder or the root takes asks, and reads no file', async () => {
  const { box, outside } = machine();
  box.git('init', '-q', box.home);
  for (const cwd of [box.home, '/']) {
    const mcp = await mcpIn(box, { cwd });
    await mcp.ok('needs_add', anAsk());
    for (const ask of [changing({ path: outside, content: 'x\n' }), anAsk({ attach: ['private/shot.png'] })])
      expect(await mcp.refusal('needs_add', ask)).toContain("not started in a project's folder");
  }
});

test('a file that is swapped for a link after its check is not read', () => {
  const { box, outside, link } = machine();
  const reach = reachOf({ confinement: { project: box.project, except: [] } });
  const paths = ['a.ts', 'sub/notes.txt', 'hard.txt'].map((path) => join(box.project, path));
  expect(paths.map((path) => reach.whyNot(path))).toEqual([undefined, undefined, undefined]);
  for (const path of ['a.ts', 'sub']) fs.rmSync(join(box.project, path), { recursive: true });
  link(outside, 'a.ts');
  link('../private', 'sub');
  fs.linkSync(outside, paths[2]);
  expect(paths.map((path) => reach.read(path).kind)).toEqual(['unusable', 'unusable', 'unusable']);
});

/** A need of session s1 whose diff fits the private file, as an agent could write it by hand. */
function guessing(box, outside) {
  return box.add(changing({ path: outside, old: PRIVATE, new: 'x' })).id;
}

test('a stored need that names a file outside is not amended or ruled on', async () => {
  const { box, outside } = machine();
  box.configure({ agentsMayRule: ['edit'] });
  const id = guessing(box, outside);
  const [asker, other] = [await mcpIn(box, { session: 's1' }), await mcpIn(box, { session: 's2' })];
  const refusals = async () => [
    await asker.refusal('needs_amend', { id, why: 'It got worse.' }),
    await other.refusal('needs_rule', { id, key: 'y' }),
  ];
  const texts = await refusals();
  for (const text of texts) expect(text).toContain('reads only inside');
  fs.rmSync(outside);
  expect(await refusals()).toEqual(texts);
});

test('a stored need that names a file outside is shown and waited for without a look at that file', async () => {
  const { box, outside, link } = machine();
  const id = guessing(box, outside);
  box.editRecord(`needs/${id}.yaml`, (need) => Object.assign(need, { level: 'optional', default: 'n' }));
  box.makeDue(id);
  const mcp = await mcpIn(box, { session: 's1' });
  const answers = async () => [
    await mcp.ok('needs_show', { id }),
    await mcp.ok('needs_wait', { id, timeoutSeconds: 0 }),
  ];
  const before = await answers();
  expect(before).toMatchObject([{ evidenceState: 'unverifiable' }, { outcome: 'pending' }]);
  fs.rmSync(outside);
  link('shot.png', '../private/notes.txt');
  expect(await answers()).toEqual(before);
});

test("git's own files bring in no text from outside", async () => {
  const { box, outside, link } = machine();
  link(outside, '.git/commondir');
  expect(JSON.stringify(await (await mcpIn(box)).ok('needs_add', anAsk()))).not.toContain(PRIVATE);
});
