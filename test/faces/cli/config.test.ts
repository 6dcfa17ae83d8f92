import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test('config gives each setting in force with where it came from, and opens no store', () => {
  const box = sandbox({ env: { NEEDS_HOST: undefined } });
  expect(box.json(['config'])).toMatchObject({ fileExists: false, caller: { role: 'person' } });
  const file = box.configure({ dir: 'elsewhere', host: 'lab', impact: { highLines: 900 } });
  expect(box.json(['config'], { session: 's1' })).toMatchObject({
    file,
    caller: { role: 'agent', sessionId: 's1' },
    settings: {
      dir: { value: box.store, source: 'NEEDS_DIR' },
      host: { value: 'lab', source: 'config' },
      'impact.highLines': { value: 900, source: 'config' },
      'impact.highFiles': { value: 10, source: 'default' },
    },
  });
  expect(box.ok(['config', '--dir', '/not/mounted']).stdout).toMatch(/^dir +--dir +\/not\/mounted$/m);
  expect(existsSync(box.store)).toBe(false);
});

test('a config that is not valid is refused with all of its problems', () => {
  const box = sandbox();
  box.configure({ pears: [], minDeadline: 'soon' });
  const { status, json } = box.run(['config', '--json']);
  expect(status).toBe(2);
  expect(json.error.problems).toMatchObject([
    { field: 'pears', mend: expect.stringContaining('"peers"') },
    { field: 'minDeadline' },
  ]);
});
