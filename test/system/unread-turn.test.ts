import { expect, test } from 'vitest';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { releasedBuild } from '../support/release';
import { sandbox } from '../support/sandbox';

test('the released commit reads the record of an unread turn, and does not call it done', () => {
  const box = sandbox();
  agentIn(box).send(e.stop('続行してよいか教えてください。'));
  box.ok(['tick']);
  const released = sandbox({ install: releasedBuild(), store: box.store, host: 'laptop' });
  const { json } = released.run(['status', '--json']);
  expect(json).toMatchObject({ allClear: false, unreadable: [], sessions: [{ mark: 'needs-you' }] });
});
