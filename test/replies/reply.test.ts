import { expect, test } from 'vitest';
import { eventsOf, jobsEnded, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { until } from '../support/sandbox';
import { asking, fakeCodex } from './fixture';

test('a reply starts a turn in an idle session, once and as typed', async () => {
  const { box } = asking('codex');
  const heard = fakeCodex(box);
  const text = '$(exit 1) "Postgres"\nDB_PASSWORD=k8Zq2LmX9vRt4Wb7';
  const { id, text: stored } = box.json(['reply', 's1', text]);
  await until(() => statusOf(box).replies.length === 0);
  box.ok(['tick']);
  expect(heard()).toEqual([text]);
  expect(stored).not.toContain('k8Zq2');
  expect(eventsOf(box, 'session.replied')).toMatchObject([{ id, sessionId: 's1' }]);
});

test('a reply waits for the end of the running turn', async () => {
  const { box, agent } = asking('codex');
  const heard = fakeCodex(box);
  agent.send(e.prompt());
  box.ok(['reply', 's1', 'Then deploy.']);
  await jobsEnded(box);
  expect(agent.send(e.after())).toBe('');
  expect(heard()).toEqual([]);
  agent.send(e.stop());
  await until(() => heard().length > 0);
  expect(heard()).toEqual(['Then deploy.']);
});
