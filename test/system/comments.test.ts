import { expect, test } from 'vitest';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { releasedBuild } from '../support/release';
import { sandbox } from '../support/sandbox';
import { inbox } from './inbox-pane';

test('the released build carries a comment, takes no default after it, and delivers no ruling', () => {
  const old = sandbox({ install: releasedBuild() });
  const box = sandbox({ host: 'laptop' });
  box.configure({ trustStore: true });
  const { id } = old.add({ default: 'y', decideBy: '2h' });
  old.makeDue(id);
  box.ok(['sync', old.store]);
  box.ok(['comment', id, 'y']);
  old.ok(['sync', box.store]);
  expect(old.json(['defaults'])).toMatchObject({ taken: [], left: [{ id }] });
  expect(agentIn(old).send(e.after())).toBe('');
  expect(old.run(['wait', id, '--timeout', '1s'], { session: 's1' }).status).toBe(5);
  expect(old.json(['show', id])).toMatchObject({ status: 'open', ruling: null });
  old.ok(['check']);
  old.ok(['rule', id, 'n']);
  box.ok(['sync', old.store]);
  expect(box.json(['show', id])).toMatchObject({ status: 'ruled', comments: [{ text: 'y' }] });
});

test('in the inbox, c asks back and moves on, and the reply shows in the thread', async () => {
  const box = sandbox();
  const { id } = box.add();
  box.add({ title: 'Another?' });
  const pane = await inbox(box);
  await pane.see('c ask back');
  pane.keys('c');
  await pane.see('the ask stays open');
  pane.keys('Why?');
  await pane.see('Ask back: Why?');
  pane.keys('Enter');
  await pane.see(/> .*Another\?.*\n.*asked .*Redis[\s\S]*✓ Asked back/);
  expect(box.json(['show', id])).toMatchObject({ status: 'open', comments: [{ by: 'person', text: 'Why?' }] });
  box.ok(['comment', id, 'Logins are read on every request.'], { session: 's1' });
  await pane.see(/replied .*Redis.*\n.*> .*Another/);
  pane.keys('k');
  await pane.see(/Why\?[\s\S]*Logins are read/);
});
