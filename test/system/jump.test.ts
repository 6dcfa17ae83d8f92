import { expect, test } from 'vitest';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { sandbox, until } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';

/** An agent that waits in a pane which is not in front, and a second tmux server to be the person's terminal. */
function fleet() {
  const box = sandbox();
  const { socket, tmux, open } = tmuxIn(box);
  const [desk, work] = [open('desk'), open('shop')];
  tmux('split-window', '-t', work.id, 'sh');
  tmux('new-window', '-t', 'shop:', 'sh');
  const env = { TMUX: `${socket},1,0`, TMUX_PANE: work.id };
  const agent = agentIn(box, 'asker', { env });
  agent.send(e.permission());
  const terminal = tmuxIn(sandbox(), { width: 80 }).open('terminal');
  const inFront = () => tmux('list-clients', '-F', '#{pane_id}').trim();
  return { box, socket, tmux, desk, work, env, agent, terminal, inFront };
}

test("inside tmux, it switches to a need's pane and types nothing there", async () => {
  const { box, socket, desk, work, env, terminal, inFront } = fleet();
  const { id } = box.add({}, { session: 'asker', env });
  terminal.enter(`env -u TMUX tmux -S '${socket}' attach -t desk`);
  await until(() => inFront() === desk.id);
  desk.enter(`needs jump ${id}`);
  await until(() => inFront() === work.id);
  expect(work.screen().trim()).toBe('$');
});

test("outside tmux, it attaches to a session's pane", async () => {
  const { box, work, terminal, inFront } = fleet();
  terminal.enter(`env -u TMUX needs --dir '${box.store}' jump asker`);
  expect(await until(inFront)).toBe(work.id);
});

test('with no client it says where to go, and a pane that is gone is exit 4', () => {
  const { box, tmux, work } = fleet();
  expect(box.json(['jump', 'asker'])).toMatchObject({ jumped: false, loc: 'shop:0', paneId: work.id });
  tmux('kill-pane', '-t', work.id);
  for (const id of ['asker', 'nobody']) expect(box.run(['jump', id]).status).toBe(4);
});

test('for another host it runs jump.remote, or says where to go', () => {
  const { box, work } = fleet();
  const elsewhere = { env: { NEEDS_HOST: 'lab' } };
  expect(box.ok(['jump', 'asker'], elsewhere).stdout).toContain(`Go to tmux pane ${work.id} (shop:0) on desk`);
  box.configure({ jump: { remote: 'echo {host} {pane} "$NEEDS_JUMP_LOC" > went' } });
  box.ok(['jump', 'asker'], elsewhere);
  expect(box.read('went')).toBe(`desk ${work.id} shop:0\n`);
});

test("a tmux session's mark covers its agents, and a narrow status shows the whole ask", async () => {
  const { box, agent, terminal } = fleet();
  agent.send(e.stop(e.ASK));
  terminal.enter(`needs --dir '${box.store}' status`);
  await terminal.see('Should I use offsets or cursors?');
  await agent.process.kill();
  box.ok(['workspace', 'mark', 'desk:shop', 'stopped']);
  expect(agent.row()).toMatchObject({ mark: 'stopped', loc: 'shop:0' });
});
