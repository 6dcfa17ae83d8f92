import { expect, test } from 'vitest';
import { releasedBuild } from '../support/release';
import { sandbox } from '../support/sandbox';
import { inbox, read } from './inbox-pane';

const OPTIONAL = { default: 'y', decideBy: '1h' };

test('the released build takes no default on a snoozed need or a released hold, and dismisses no session', () => {
  const old = sandbox({ install: releasedBuild() });
  const box = sandbox({ store: old.store, host: 'laptop' });
  const [snoozed, released, plain] = ['One?', 'Two?', 'Three?'].map((title) => old.add({ ...OPTIONAL, title }).id);
  for (const id of [snoozed, released, plain]) old.makeDue(id);
  old.ok(['report', 'waiting', '--message', 'Which one?'], { session: 'waiter' });
  for (const id of [snoozed, 'waiter']) box.ok(['snooze', id, '--until', '2h']);
  box.ok(['hold', released]);
  box.ok(['hold', released, '--release']);
  expect(old.json(['defaults']).taken).toMatchObject([{ id: plain }]);
  expect(old.json(['show', snoozed])).toMatchObject({ status: 'open', ruling: null });
  expect(old.json(['status'])).toMatchObject({ needsYou: 3, unreadable: [], sessions: [{ dismissed: false }] });
});

test('in the inbox, z snoozes and wakes, and h holds and releases', async () => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  const pane = await inbox(box);
  const press = async (key, shows) => {
    await read();
    pane.keys(key);
    await pane.see(shows);
  };
  await press('h', 'Held:');
  await press('h', 'The hold is released');
  await press('z', 'Snooze until');
  await press('Enter', /1 snoozed[\s\S]*returns in 1h/);
  expect(box.json(['status']).snoozed).toMatchObject([{ id }]);
  await press('j', 'z wake');
  await press('z', '1 thing needs you');
  expect(box.json(['status']).snoozed).toEqual([]);
});
