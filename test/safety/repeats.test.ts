import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addNeed, amendNeed } from '../../src/app/needs/add';
import { takeDueDefaults } from '../../src/app/needs/defaults';
import { commentOnNeed, holdNeed, ruleOnNeed, withdrawNeed } from '../../src/app/needs/rule';
import { showNeed } from '../../src/app/needs/show';
import { openContext } from '../../src/app/startup/open-context';
import { anAsk, sandbox } from '../support/sandbox';

const DAY = 86_400_000;
const SOURCE = 'const a = 1;\nconst b = 2;\nconst c = 3;\n';
const APPLY = { key: 'y', label: 'Raise it', consequence: 'More retries' };
const LEAVE = { key: 'n', label: 'Leave it', consequence: 'Nothing changes' };
const CHANGE = { path: 'src/a.js', old: 'b = 2', new: 'b = 5' };

const edit = (more = {}, files: object[] = [CHANGE]) =>
  anAsk({ kind: 'edit', title: 'Raise b?', options: [APPLY, LEAVE], evidence: { files }, ...more });
const optional = (key) => ({ default: key, decideBy: '2h' });

/** A machine with a repository, driven in this process. Its clock moves a second with each command. */
function machine(options = {}) {
  const box = sandbox(options);
  box.write('src/a.js', SOURCE);
  box.write('src/b.js', SOURCE);
  box.git('init', '-q');
  box.git('add', '.');
  box.git('commit', '-qm', 'Start');
  const clock = { now: Date.now() };
  const as = (session?, cwd = box.project) => {
    clock.now += 1000;
    return { ...openContext(box.optionsFor({ session, cwd })), now: () => clock.now };
  };
  const add = (ask, cwd?) => addNeed(as('s1', cwd), ask).view;
  const ruled = (ask, key = 'n') => ruleOnNeed(as(), add(ask).id, { key }).view.id;
  return { box, clock, as, add, ruled };
}

const AGAINST = expect.objectContaining({
  name: 'Refused',
  problems: [expect.objectContaining({ field: 'default', mend: expect.stringContaining('blocking') })],
});

describe('a default against the person', () => {
  test('is refused with exit 3, while a blocking repeat is filed and shows the no', () => {
    const { box } = machine();
    const { id } = box.add(edit());
    box.ok(['rule', id, 'n', '--note', 'Too many']);
    const file = (ask) => box.run(['add', '--from', '-', '--json'], { session: 's2', input: JSON.stringify(ask) });
    expect(file(edit(optional('y'))).status).toBe(3);
    const again = file(edit());
    expect(again.stderr).toContain(`Asked before as ${id}: the person chose n`);
    expect(again.json.project).toBe('project');
    expect(again.json.earlier).toEqual([
      { id, status: 'ruled', label: 'Leave it', ruling: expect.objectContaining({ key: 'n' }) },
    ]);
    expect(box.ok(['show', again.json.id]).stdout).toContain('Too many');
    expect(box.json(['show', id]).earlier).toBeUndefined();
  });

  test('is found by its file, in any form and inside a larger diff', () => {
    const { add, ruled } = machine();
    ruled(edit());
    const other = { path: 'src/b.js', old: 'a = 1', new: 'a = 9' };
    for (const files of [
      [{ path: 'src/a.js', content: SOURCE.replace('2', '5') }],
      [{ path: 'src/a.js', diff: '@@ -2 +2 @@\n-const b = 2;\n+const b = 5;\n' }],
      [{ path: 'src/a.js', content: `// Tuned\n${SOURCE.replace('2', '5')}` }, other],
      [{ ...CHANGE, new: 'b = 3' }],
    ]) {
      expect(() => add(edit({ title: 'Tidy up?', ...optional('y') }, files))).toThrow(AGAINST);
    }
    for (const file of [other, { ...CHANGE, path: 'src/b.js' }]) {
      expect(add(edit({ title: 'Tidy up?', ...optional('y') }, [file])).earlier).toBeUndefined();
    }
  });

  test.each([
    ['Keep sessions in Redis?', 'KEEP sessions, in `redis`!'],
    ['Größe ändern?', '¿GRÖSSE ÄNDERN'],
    ['キャッシュを使う？', '「キャッシュ」を使う。'],
  ])('is found by the title %s', (title, again) => {
    const { add, ruled } = machine();
    ruled(anAsk({ title }));
    expect(() => add(anAsk({ title: again, ...optional('y') }))).toThrow(AGAINST);
    expect(add(anAsk({ title: again, ...optional('n') })).earlier).toHaveLength(1);
    expect(add(anAsk({ title: 'ログを残す？', ...optional('y') })).earlier).toBeUndefined();
  });

  test('is judged by meaning, not by key or label', () => {
    const { add, ruled } = machine();
    ruled(edit());
    expect(() => add(edit({ applyOn: 'n', ...optional('n') }))).toThrow(AGAINST);
    const renamed = [
      { key: 'n', label: 'Go', consequence: 'Five' },
      { key: 'y', label: 'Stay', consequence: 'Two' },
    ];
    expect(add(edit({ options: renamed, applyOn: 'n', ...optional('y') })).status).toBe('open');
    ruled(anAsk());
    const swapped = anAsk().options.map((option) => ({ ...option, key: option.key === 'y' ? 'n' : 'y' }));
    expect(() => add(anAsk({ options: swapped, ...optional('n') }))).toThrow(AGAINST);
    expect(() => add(anAsk({ options: renamed, ...optional('n') }))).toThrow(AGAINST);
    expect(add(anAsk({ options: swapped, ...optional('y') })).status).toBe('open');
  });

  test.each([
    ['a hold', (as, id) => holdNeed(as(), id)],
    ['a hold that the asker withdrew', (as, id) => [holdNeed(as(), id), withdrawNeed(as('s1'), id)]],
    ['a comment that the asker withdrew', (as, id) => [commentOnNeed(as(), id, 'Why?'), withdrawNeed(as('s1'), id)]],
    ['a free-text answer', (as, id) => ruleOnNeed(as(), id, { note: 'Ask the team' })],
    ['their withdrawal', (as, id) => withdrawNeed(as(), id)],
  ])('is any that acts, after %s', (_, say) => {
    const { as, add } = machine();
    for (const ask of [edit(), anAsk()]) say(as, add(ask).id);
    expect(() => add(edit(optional('y')))).toThrow(AGAINST);
    expect(() => add(anAsk(optional('n')))).toThrow(AGAINST);
    expect(add(edit(optional('n'))).status).toBe('open');
  });

  test('is not taken by a repeat that was filed before the person asked back on the first', () => {
    const { as, add, clock } = machine();
    const first = add(anAsk(optional('y')));
    const repeat = addNeed(as('s2'), anAsk(optional('y'))).view;
    commentOnNeed(as(), first.id, 'Why?');
    withdrawNeed(as('s1'), first.id);
    clock.now += DAY;
    const reason = expect.stringContaining('asked back');
    expect(takeDueDefaults(as())).toMatchObject({ taken: [], left: [{ id: repeat.id, reason }] });
  });

  test.each([
    ['a hold', (as, id) => holdNeed(as(), id)],
    ['a comment', (as, id) => commentOnNeed(as(), id, 'Why?')],
  ])('is found by the title that had %s, though the asker changed it', (_, say) => {
    const { box, as, add } = machine();
    const { id } = add(anAsk(optional('y')));
    say(as, id);
    amendNeed(as('s1'), id, { title: 'Something else?' });
    withdrawNeed(as('s1'), id);
    expect(() => add(anAsk(optional('y')))).toThrow(AGAINST);
    box.ok(['check']);
    expect(() => add(anAsk(optional('y')))).toThrow(AGAINST);
  });

  test('is not found by a former title once they have ruled on the new one', () => {
    const { as, add } = machine();
    const { id } = add(anAsk());
    commentOnNeed(as(), id, 'Why?');
    amendNeed(as('s1'), id, { title: 'Something else?' });
    ruleOnNeed(as(), id, { key: 'n' });
    expect(add(anAsk(optional('y'))).earlier).toBeUndefined();
  });

  test('follows their last word, but a yes to another change lifts no refusal', () => {
    const { add, ruled } = machine();
    ruled(edit());
    const other = { path: 'src/b.js', old: 'a = 1', new: 'a = 9' };
    ruled(edit({}, [other]), 'y');
    expect(() => add(edit(optional('y'), [CHANGE, other]))).toThrow(AGAINST);
    ruled(edit(), 'y');
    expect(() => add(edit(optional('n')))).toThrow(AGAINST);
    expect(add(edit(optional('y'))).status).toBe('open');
  });

  test('is allowed after 30 days, when the newest five are still shown', () => {
    const { add, ruled, clock } = machine();
    const ids = Array.from({ length: 6 }, () => ruled(anAsk()));
    clock.now += 29 * DAY;
    expect(() => add(anAsk(optional('y')))).toThrow(AGAINST);
    clock.now += 2 * DAY;
    expect(add(anAsk(optional('y'))).earlier.map(({ id }) => id)).toEqual(ids.slice(1).reverse());
  });

  test('is not taken, nor ruled by an agent, where the no came after the repeat', () => {
    const { box, as, add, clock } = machine();
    box.configure({ agentsMayRule: ['choice'] });
    const [first, repeat] = [add(anAsk()), add(anAsk(optional('y')))];
    ruleOnNeed(as(), first.id, { key: 'n' });
    clock.now += DAY;
    expect(takeDueDefaults(as())).toMatchObject({ taken: [], left: [{ reason: expect.stringContaining(first.id) }] });
    expect(() => ruleOnNeed(as('s2'), repeat.id, { key: 'y' })).toThrow(first.id);
    expect(ruleOnNeed(as('s2'), repeat.id, { key: 'n' }).changed).toBe(true);
  });

  test('is not one against an agent’s ruling', () => {
    const { box, as, add } = machine();
    box.configure({ agentsMayRule: ['choice'] });
    ruleOnNeed(as('s2'), add(anAsk()).id, { key: 'n' });
    expect(add(anAsk(optional('y'))).earlier).toMatchObject([{ ruling: { by: 'agent' } }]);
  });
});

describe.each(['this release', 'an older one'])('the project of a need from %s', (release) => {
  function refused() {
    const desk = machine();
    const id = desk.ruled(edit());
    if (release === 'an older one') {
      desk.box.editRecord(`needs/${id}.yaml`, (need) =>
        Object.assign(need, { project: undefined, checkout: undefined }),
      );
    }
    return desk;
  }
  const renamed = edit({ title: 'Tidy up?', ...optional('y') });

  test('takes in subfolders and worktrees, but no namesake', () => {
    const { box, add } = refused();
    const [tree, namesake] = [join(box.home, 'fix'), join(box.home, 'other/project')];
    box.git('worktree', 'add', '-q', tree);
    for (const cwd of [join(box.project, 'src'), tree]) expect(() => add(renamed, cwd)).toThrow(AGAINST);
    box.write(join(namesake, 'src/a.js'), SOURCE);
    box.git('init', '-q', namesake);
    expect(add(edit(optional('y')), namesake).earlier).toBeUndefined();
  });

  test('takes in another host, whose records arrive by a plain copy', () => {
    const [desk, laptop] = [refused(), machine({ host: 'laptop' })];
    for (const title of ['One?', 'Two?']) laptop.add(anAsk({ title }));
    fs.cpSync(desk.box.store, laptop.box.store, { recursive: true });
    expect(() => laptop.add(renamed)).toThrow(AGAINST);
  });
});

test('clones under other names are one project, and no password of a remote is stored', () => {
  const [desk, laptop] = [machine(), machine({ host: 'laptop' })];
  desk.box.git('remote', 'add', 'origin', 'https://me:hunter2@example.invalid/Acme/shop.git');
  const id = desk.ruled(anAsk());
  expect(desk.box.read(join(desk.box.store, `needs/${id}.yaml`))).not.toContain('hunter2');
  fs.cpSync(desk.box.store, laptop.box.store, { recursive: true });
  const clone = join(laptop.box.home, 'work');
  laptop.box.git('init', '-q', clone);
  laptop.box.git('-C', clone, 'remote', 'add', 'origin', 'git@example.invalid:acme/shop');
  expect(() => laptop.add(anAsk(optional('y')), clone)).toThrow(AGAINST);
});

describe('the index', () => {
  test.each(['recent', 'page'])('is made again where its %s is damaged', (part) => {
    const { as, add, ruled } = machine();
    ruled(anAsk());
    add(edit());
    const folder = `${as().store.cache}/index-8/needs/repeats`;
    fs.writeFileSync(
      join(
        folder,
        fs.readdirSync(folder).find((file) => file.startsWith(part)),
      ),
      'damaged',
    );
    ruled(edit());
    for (const ask of [anAsk, edit]) expect(() => add(ask(optional('y')))).toThrow(AGAINST);
  });

  test('is not needed by an add that cannot write the cache', () => {
    const { box, as, add, ruled } = machine();
    box.write(as().store.cache, 'A file is in the way');
    const id = ruled(anAsk());
    expect(showNeed(as(), add(anAsk()).id).earlier).toMatchObject([{ id }]);
    // In the store, an agent could forge it.
    expect(fs.existsSync(join(box.store, 'repeats'))).toBe(false);
    expect(box.run(['check']).status).toBe(0);
  });

  test('follows a need that was amended, or edited by hand, after it was indexed', () => {
    const { box, as, add, ruled } = machine();
    const edited = join(box.store, `needs/${ruled(anAsk({ title: 'First?' }))}.yaml`);
    const { id } = add(anAsk({ title: 'Second?' }));
    add(anAsk({ title: 'Third?' }));
    amendNeed(as('s1'), id, { title: 'Amended?' });
    withdrawNeed(as('s1'), id);
    expect(add(anAsk({ title: 'Amended?' })).earlier).toMatchObject([{ id, status: 'withdrawn' }]);
    box.write(
      edited,
      box
        .read(edited)
        .replace('First?', 'Edited?')
        .replace(/^withdrawnAt: .*/m, 'withdrawnAt: 2026-01-01T00:00:00Z'),
    );
    expect(add(anAsk({ title: 'Edited?' })).earlier).toHaveLength(1);
  });

  test('allows no default beside a ruled need that cannot be read', () => {
    const { box, add, ruled } = machine();
    box.write(join(box.store, `needs/${ruled(anAsk())}.yaml`), '{ broken');
    expect(() => add(anAsk(optional('y')))).toThrow(AGAINST);
  });
});
