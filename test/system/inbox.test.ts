import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';
import { glance, inbox, read, SIZES } from './inbox-pane';

test.each(SIZES)('at %i by %i: a spend is confirmed, and a ruling with a note is undone', async (width, height) => {
  const box = sandbox();
  const spend = box.add({ kind: 'spend', title: 'Rent a GPU?', evidence: { note: 'It costs $40.' } });
  const choice = box.add();
  const pane = await inbox(box, width, height);
  pane.keys('y');
  await pane.see('about money');
  expect(box.json(['show', spend.id]).status).toBe('open');
  pane.keys('Enter');
  await pane.see('✓ Ruled');
  expect(box.json(['show', spend.id]).ruling).toMatchObject({ key: 'y', by: 'person' });
  pane.keys('m');
  pane.enter('only for now');
  await pane.see('Your note: only for now');
  await glance();
  pane.keys('n');
  await pane.see('All clear');
  expect(box.json(['show', choice.id]).ruling).toMatchObject({ key: 'n', note: 'only for now' });
  pane.keys('u');
  await pane.see(/> held .*Redis/);
  expect(box.json(['show', choice.id])).toMatchObject({ status: 'open', held: true });
});

test.each(SIZES)('at %i by %i: a long diff scrolls, goes stale, and follows a resize', async (width, height) => {
  const box = sandbox();
  const content = Array.from({ length: 200 }, (_, n) => `line ${n}\n`).join('');
  box.write('long.txt', 'old\n');
  box.add({ kind: 'edit', evidence: { files: [{ path: 'long.txt', old: 'old\n', new: content }] } });
  const pane = await inbox(box, width, height);
  const lastLine = () => Number([...pane.screen().matchAll(/\+line (\d+)/g)].at(-1)[1]);
  const next = `+line ${lastLine() + 1}\n`;
  pane.keys('Space');
  await pane.see(next);
  pane.keys('BSpace');
  await pane.lose(next);
  box.write('long.txt', 'other\n');
  await pane.see(/The diff is stale[\s\S]*its diff is stale/);
  pane.resize(...SIZES.find(([other]) => other !== width));
  await pane.see(width === 80 ? /│ \+line 25/ : /^\+line 0\n[\s\S]*q quit/m);
});

test.each(SIZES)(
  'at %i by %i: no key reaches a row that arrived, changed or took the place of another',
  async (width, height) => {
    const box = sandbox();
    const first = box.add({ title: 'First?' });
    const second = box.add({ title: 'Second?' });
    const pane = await inbox(box, width, height);
    const urgent = box.add({ kind: 'constraint', title: 'Urgent?' });
    await pane.see(/Urgent\?.*\n> .*First\?/);
    pane.keys('y');
    await pane.see(/> .*Urgent\?/);
    pane.keys('j');
    await pane.see(/> .*Second\?/);
    expect(box.json(['show', first.id]).status).toBe('ruled');
    box.editRecord(`needs/${second.id}.yaml`, (need) => {
      need.why = 'Another reason.';
    });
    await pane.see('This ask changed');
    pane.keys('n');
    await pane.see('Nothing was done: this ask changed');
    box.ok(['withdraw', second.id]);
    await pane.see('This ask was withdrawn.');
    pane.keys('y');
    await pane.see('what you were reading is gone');
    pane.keys('Enter');
    await read();
    pane.tmux('set-buffer', 'y', ';', 'paste-buffer', '-p', '-t', pane.id);
    await pane.see('Pasted text does nothing');
    expect(box.json(['list']).needs.map(({ id }) => id)).toEqual([urgent.id]);
  },
);

test.each(SIZES)("at %i by %i: the board is edited, but not the flow's line", async (width, height) => {
  const box = sandbox();
  box.ok(['board', 'put', 'progress', 'half', '--whose', 'flow'], { session: 's1' });
  const pane = await inbox(box, width, height);
  pane.keys('Tab');
  pane.keys('Enter');
  await pane.see('you may not write it');
  pane.keys('+');
  pane.enter('todo');
  pane.enter('ship it');
  await pane.see('Saved “todo”');
  expect(box.ok(['board', 'get', 'todo']).stdout).toBe('ship it\n');
  await read();
  pane.keys('d', 'd');
  await pane.see('Dropped “todo”');
  expect(box.json(['board', 'items']).items.map(({ key }) => key)).toEqual(['progress']);
  pane.keys('u');
  await pane.see('“todo” is as it was');
  pane.keys('Enter');
  await pane.see('todo: ship it');
  pane.enter(' today');
  await pane.see('Saved “todo”');
  expect(box.ok(['board', 'get', 'todo']).stdout).toBe('ship it today\n');
});

test('without colour: wide titles, search, a refusal by a hook, and the terminal given back', async () => {
  const box = sandbox();
  box.add({ title: '接続プールを増やす? 🚀' });
  box.add({ title: 'Plain title?' });
  box.configure({ hooks: [{ on: 'before:need.rule', run: 'echo not on Fridays; exit 1' }] });
  const pane = await inbox(box, 200, 50, 'NO_COLOR=1 needs');
  expect(pane.screen('-e')).not.toContain('\x1b[');
  const cellsBefore = (line) => line.split('│')[0].replace(/[\u3000-\u9fff]/g, '..').length;
  const rows = pane.screen().split('\n');
  expect(new Set(rows.filter((line) => line.includes('│')).map(cellsBefore)).size).toBe(1);
  pane.keys('y');
  await pane.see('not on Fridays');
  pane.enter('/plain');
  expect(await pane.see('(1 of 2)')).not.toContain('接続');
  pane.keys('C-c');
  await pane.see('ended 0');
  expect(pane.tmux('display', '-p', '-t', pane.id, '#{alternate_on} #{cursor_flag} #{wrap_flag}')).toBe('0 1 1\n');
});

test('Ctrl-Z and a signal give the terminal back', async () => {
  const box = sandbox();
  const pane = await inbox(box, 80, 24, `sh -c 'echo $$ > pid; exec needs'`);
  const modes = () => pane.tmux('display', '-p', '-t', pane.id, '#{alternate_on} #{cursor_flag}');
  pane.keys('C-z');
  await pane.see('Stopped');
  expect(modes()).toBe('0 1\n');
  pane.enter('fg; echo "ended $?"');
  await pane.see('q quit');
  process.kill(Number(box.read('pid')), 'SIGTERM');
  await pane.see('ended 143');
  expect(modes()).toBe('0 1\n');
});

test('off a terminal it prints the status', () => {
  const box = sandbox();
  box.add();
  expect(box.ok([]).stdout).toMatch(/^1 thing needs you/);
  expect(box.json(['--dir', box.store]).needsYou).toBe(1);
  expect(box.ok(['--help']).stdout).toContain('Usage: needs');
  expect(box.ok(['--version']).stdout).toMatch(/^\d+\.\d+/);
});

test('a jump from a popup closes it', async () => {
  const box = sandbox();
  const server = tmuxIn(box);
  const agent = server.open('shop');
  box.add({}, { env: { TMUX: `${server.socket},0,0`, TMUX_PANE: agent.id } });
  server.open('desk');
  // A popup needs an attached client, so one runs in a pane of its own.
  const client = server.open('client');
  client.enter(`TMUX= tmux -u -S ${server.socket} attach -t desk \\; display-popup -E -w 90% -h 90% needs`);
  await client.see('q quit');
  client.keys('o');
  await client.see('[shop]');
  await client.lose('q quit');
});

test('the key that `needs setup tmux` binds opens the inbox in a popup, which rules and closes', async () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['setup', 'tmux']);
  const server = tmuxIn(box, { width: 80, height: 24 });
  server.open('desk');
  server.tmux('source-file', `${box.home}/.tmux.conf`);
  const client = server.open('client');
  client.enter(`TMUX= tmux -u -S ${server.socket} attach -t desk`);
  await client.see('[desk]');
  client.keys('C-b', 'N');
  await client.see(/\[y\] Use Redis[\s\S]*q quit/);
  await glance();
  client.keys('y');
  await client.see('✓ Ruled');
  expect(box.json(['show', id]).ruling.key).toBe('y');
  client.keys('q');
  await client.lose('q quit');
});

test('undoing a release leaves alone a ruling that was made elsewhere since', async () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['hold', id]);
  const pane = await inbox(box);
  pane.keys('h');
  await read();
  box.ok(['rule', id, 'n']);
  pane.keys('u');
  await pane.see('Not undone.');
  expect(box.json(['show', id]).ruling.key).toBe('n');
});
