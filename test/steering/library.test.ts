import { expect, test } from 'vitest';
import * as e from '../faces/hook/events';
import { ROOT } from '../support/sandbox';
import { checkout, TASK, working } from './fixture';

/** Runs `body` in a script that has the built library open as `store`, and gives what it returns. */
async function script(box, body, options) {
  const source = `const store = require('node:module').createRequire(${JSON.stringify(`${ROOT}/`)})('needs').openStore();
    console.log(JSON.stringify((() => { ${body} })()));`;
  return box.start([], { script: box.write(`${box.home}/script.cjs`, source), ...options }).done;
}

test('the library sees, reads, hands out and stops', async () => {
  const { box, agent } = working(checkout());
  box.write('db.ts', 'size = 20\n');
  agent.send(e.stop());
  box.ok(['board', 'push', 'todo', 'Tag the release']);
  const seen = await script(
    box,
    `const { sessions } = store;
    const entry = sessions.work('s1').entries[0].digest;
    return [store.look(), sessions.show('s1'), sessions.diff('s1'), sessions.read(), sessions.handOut('s1', { entry })];`,
  );
  expect(seen.stderr).toBe('');
  expect(JSON.parse(seen.stdout)).toMatchObject([
    { finished: 1 },
    { task: TASK, exchanges: [{ by: 'person' }, { by: 'agent' }] },
    { status: 'ready', files: [{ path: 'db.ts' }] },
    { read: [{ id: 's1' }] },
    { status: 'queued', text: 'Tag the release' },
  ]);
  agent.send(e.taskNotice());
  const steer = `return [store.replies.sendAll('Be quick.', { now: true }), store.sessions.stop('s1', { note: 'Enough.' })];`;
  expect((await script(box, steer, { session: 'other' })).stderr).toContain('Only the person');
  expect(JSON.parse((await script(box, steer)).stdout)).toMatchObject([
    { told: [{ reply: { when: 'now' } }] },
    { order: 'stop', status: 'queued' },
  ]);
});
