import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { sandbox } from '../../support/sandbox';

test('it is one page, with valid front matter', () => {
  const box = sandbox();
  const text = box.ok(['skill']).stdout;
  const [before, matter] = text.split(/^---\n/m);
  const { name, description } = YAML.parse(matter);
  expect([before, name]).toEqual(['', 'needs']);
  expect(description).toMatch(/^.{1,1024}$/);
  expect(text.split('\n').length).toBeLessThan(105);
  expect(box.json(['skill'])).toEqual({ skill: text });
});

test('every example runs, in the story that the page tells', () => {
  const box = sandbox();
  const blocks = [...box.ok(['skill']).stdout.matchAll(/```sh\n([\s\S]*?)```/g)].map(([, script]) => script);
  const [choose, edit, goOn, withdraw, board, ...untried] = blocks;
  const run = (script, id = '') => {
    const options = { ...box.optionsFor({ session: 's1' }), encoding: 'utf8' };
    const { status, stdout, stderr } = spawnSync('sh', ['-ec', script.replace(/\bID\b/g, id)], options);
    expect(status, stderr).toBe(0);
    return stdout.trim();
  };
  expect(untried).toEqual([]);

  box.write('pool.yaml', 'size: 10\n');
  const [choiceId, editId] = [run(choose), run(edit)];
  expect(box.json(['list']).needs.map(({ level }) => level)).toEqual(['blocking', 'blocking']);

  box.ok(['rule', editId, 'y', '--note', 'Watch the load.']);
  expect(run(goOn, editId)).toContain('Watch the load.');
  expect(box.read('pool.yaml')).toBe('size: 20\n');

  expect(run(withdraw, choiceId)).toContain('Keep sessions in Redis');
  expect(box.json(['show', choiceId]).status).toBe('withdrawn');

  box.ok(['board', 'push', 'todo/PROJECT', 'Update the changelog']);
  expect(run(board)).toBe('Update the changelog');
  expect(box.json(['board', 'held', 'progress/PROJECT/SESSION'])).toMatchObject({ value: '3 of 8 done', by: 'flow' });
});

test('an edit that is already made passes once it is taken back as the page says', () => {
  const box = sandbox();
  const [, takeBack] = /`(git diff HEAD[^`]*)`/.exec(box.ok(['skill']).stdout);
  const script = `git init -q; git add pool.yaml; git -c user.name=a -c user.email=a@example.com commit -qm pool
    echo 'size: 20' > pool.yaml
    ${takeBack.replace('FILE', 'pool.yaml').replaceAll('/tmp/', '')}
    needs add --kind edit --title 'Raise it?' --why 'Slow.' --option 'y|Yes|Fast' --option 'n|No|Slow' --recommend y --diff ask.diff`;
  box.write('pool.yaml', 'size: 10\n');
  const { status, stderr } = spawnSync('sh', ['-ec', script], {
    ...box.optionsFor({ session: 's1' }),
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  expect(box.read('pool.yaml')).toBe('size: 10\n');
});
