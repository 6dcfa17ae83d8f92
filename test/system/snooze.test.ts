import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox';
import { inbox, read } from './inbox-pane';

const OPTIONAL = { default: 'y', decideBy: '1h' };

test('in the inbox, z snoozes and wakes, and h holds and releases', async () => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  const pane = await inbox(box);
  const press = async (key, shows) => {
    await read();
    pane.keys(key);
    await pane.see(shows);
  };
  await press('h', 'Held “Keep sessions in Redis?” in project');
  await press('h', 'Released the hold on');
  await press('z', 'Snooze until');
  await press('Enter', /1 snoozed[\s\S]*in project for 1h/);
  expect(box.json(['status']).snoozed).toMatchObject([{ id }]);
  await press('j', 'z wake');
  await press('z', '1 thing needs you');
  expect(box.json(['status']).snoozed).toEqual([]);
});
