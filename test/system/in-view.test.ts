import { expect, test } from 'vitest';
import * as e from '../faces/hook/events';
import { working } from '../steering/fixture';
import { sandbox, until } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';

test('a turn is read once its pane is in view in an attached tmux, unless the person is away', async () => {
  const box = sandbox();
  const { socket, tmux, open } = tmuxIn(box);
  const work = open('shop');
  const { agent } = working(box, 's1', { env: { TMUX: `${socket},1,0`, TMUX_PANE: work.id } });
  const unread = () => box.json(['status']).unread.length;
  agent.send(e.stop());
  expect(unread(), 'nobody is attached').toBe(1);

  tmux('new-window', '-t', 'shop:', 'sh');
  tmuxIn(sandbox()).open('terminal').enter(`env -u TMUX tmux -S '${socket}' attach -t shop`);
  await until(() => tmux('list-clients').trim());
  expect(unread(), 'another window is in front').toBe(1);
  tmux('select-window', '-t', work.id);
  expect(unread()).toBe(0);

  // The turn's own end notices, so the person may go on to another window before anything else looks.
  agent.send(e.prompt(), e.stop());
  tmux('next-window', '-t', 'shop');
  expect(unread()).toBe(0);

  box.ok(['away', 'on']);
  tmux('select-window', '-t', work.id);
  agent.send(e.prompt(), e.stop());
  expect(unread()).toBe(1);
  working(box, 's2', { env: { TMUX: `${socket},1,0`, TMUX_PANE: work.id } });
  box.ok(['away', 'off']);
  expect(unread(), 'the pane may show the other session').toBe(1);
});
