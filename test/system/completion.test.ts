import { expect, test } from 'vitest';
import { sandbox, which } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';

const SHELLS = [
  ['bash', '--norc', 'eval "$(needs completion bash)"'],
  ['zsh', '-f', 'autoload -U compinit; compinit -u -D; eval "$(needs completion zsh)"'],
  ['fish', '--no-config', 'needs completion fish | source'],
];

test.each(SHELLS)('in a real %s, Tab completes a command, an open id and its option key', async (shell, flag, load) => {
  expect(which(shell), `${shell} must be installed`).toBeDefined();
  const box = sandbox();
  const options = ['keep', 'drop'].map((key) => ({ key, label: `${key}: it`, consequence: 'As it says' }));
  const { id } = box.add({ options, recommendation: 'keep' });
  box.write('loaded.txt', 'the script is in');
  const pane = tmuxIn(box, { width: 140 }).open('shell');
  pane.enter(`PATH=$PATH:/usr/bin:/bin ${which(shell)} ${flag} -i`);
  pane.enter(`${load}; cat loaded.txt`);
  await pane.see('the script is in');
  for (const [typed, whole] of [
    ['needs ru', 'needs rule'],
    ['', `needs rule ${id}`],
    ['dr', `${id} drop`],
  ]) {
    if (typed) pane.type(typed);
    pane.keys('Tab');
    await pane.see(whole);
  }
  pane.keys('Enter');
  await pane.see('the person chose drop');
  pane.type('substates cl');
  pane.keys('Tab');
  await pane.see('substates clear');
});
