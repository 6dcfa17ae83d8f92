import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';

const BEFORE = 'export const pool = {\r\n  size: 10,\r\n  label: "接続",\r\n};';
const AFTER = BEFORE.replace('10', '20');

test('an agent in one pane asks with a real git diff, the person rules in another, and the bytes are applied', async () => {
  const box = sandbox();
  box.git('init', '-q');
  box.write('src/db pool.ts', BEFORE);
  box.git('add', '.');
  box.git('commit', '-qm', 'First');
  box.write('src/db pool.ts', AFTER);
  box.write(
    '../ask.sh',
    `export NEEDS_SESSION=agent-1
     git diff > ../pool.diff && git apply -R ../pool.diff
     needs add --kind edit --title 'Raise the pool size to 20?' --why 'Checkout times out at peak.' \\
       --option 'y|Raise it|Twice the connections' --option 'n|Leave it|Time-outs go on' --recommend y \\
       --diff ../pool.diff --wait
     echo "woke with $?"`,
  );
  const tmux = tmuxIn(box, { width: 120 });
  const agent = tmux.open('shop');
  const person = tmux.open('desk', box.home);

  agent.enter('. ../ask.sh');
  const [, id] = /Waiting for a ruling on (\S+)\./.exec(await agent.see('Waiting for a ruling'));
  expect(box.read('src/db pool.ts')).toBe(BEFORE);

  person.enter('needs list');
  await person.see(new RegExp(`${id} +blocking +low +edit +\\d+s +project +desk shop:0 +Raise the pool size to 20\\?`));
  person.enter(`needs show ${id.slice(-4)}`);
  await person.see('The diff still applies.');
  expect(person.screen('-e')).toContain('\x1b[32m+  size: 20,');
  person.enter(`needs rule ${id.slice(-4)} y`);

  expect(await agent.see('woke with 0')).toContain('the person chose y (Raise it)');
  agent.enter(`needs apply ${id}`);
  await agent.see('Changed ');
  expect(box.read('src/db pool.ts')).toBe(AFTER);
  expect(box.git('status', '--porcelain')).toBe(' M "src/db pool.ts"\n');
  expect(box.json(['show', id])).toMatchObject({
    seen: true,
    evidenceState: 'applied',
    pane: { paneId: agent.id, loc: 'shop:0', socket: tmux.socket, sessionId: 'agent-1' },
  });
});
