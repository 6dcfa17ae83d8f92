import { expect, test } from 'vitest';
import { releasedBuild } from '../support/release';
import { anAsk, sandbox } from '../support/sandbox';

test('a no that ce294c5 stored holds against a repeat that it filed, and it does not trip over the index', () => {
  const box = sandbox();
  const old = sandbox({ install: releasedBuild(), store: box.store });
  box.configure({ trustStore: true });
  const where = { cwd: box.project };
  box.env.XDG_CACHE_HOME = box.write('not a folder', '');
  for (const title of ['One?', 'Two?']) box.add({ title });
  old.ok(['rule', old.add({}, where).id, 'n']);
  const again = anAsk({ default: 'y', decideBy: '2h' });
  expect(box.run(['add', '--from', '-'], { session: 's1', input: JSON.stringify(again) }).status).toBe(3);
  const { id } = old.add(again, where);
  old.makeDue(id);
  box.run(['defaults']);
  expect(box.json(['show', id])).toMatchObject({ status: 'open', earlier: [{ ruling: { key: 'n' } }] });
  old.ok(['check']);
});
