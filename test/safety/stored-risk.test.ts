import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox';

test('a stored need whose evidence destroys is left to the person, whatever its `reversible` says', () => {
  const box = sandbox();
  box.configure({ agentsMayRule: ['edit'] });
  box.write('run.js', 'start();\n');
  const files = [{ path: 'run.js', old: 'start();', new: "query('SELECT 1');" }];
  const { id } = box.add({ kind: 'edit', evidence: { files }, default: 'y', decideBy: '2h' });
  box.editRecord(`needs/${id}.yaml`, ({ evidence }) => {
    evidence.files = [
      { path: evidence.files[0].path, diff: evidence.files[0].diff.replace('SELECT 1', 'DROP TABLE users') },
    ];
  });
  box.makeDue(id);

  expect(box.json(['defaults'])).toMatchObject({
    taken: [],
    left: [{ reason: expect.stringContaining('run.js adds DROP TABLE') }],
  });
  expect(box.run(['check', '--json']).json.defects).toMatchObject([{ rule: 'needLevelRule', field: 'level' }]);
  expect(box.run(['rule', id, 'y'], { session: 's2' })).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('not reversible'),
  });
});
