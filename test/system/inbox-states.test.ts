import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, until, which } from '../support/sandbox';
import { glance, inbox, SIZES } from './inbox-pane';

test.each(SIZES)('at %i by %i: overdue, Not sorted and silent-host rows say what they mean', async (width, height) => {
  const box = sandbox();
  box.ok(['substates', 'set', '--preset']);
  box.makeDue(box.add({ default: 'y', decideBy: '1h' }).id);
  box.ok(['report', 'waiting', '--message', ''], { session: 'mute' });
  box.ok(['report', 'running'], { session: 'far', env: { NEEDS_HOST: 'lab' } });
  const pane = await inbox(box, width, height);
  await pane.see(/could not be checked[\s\S]*> in pane .*\[Not sorted\]/);
  await pane.see('Not sorted: it has no text.');
  pane.keys('j');
  await pane.see(/> overdue[\s\S]*Its deadline has passed/);
  pane.keys('G');
  await pane.see(/> lab +never heard from/);
  await pane.see('may need you without our knowing');
  pane.keys('y');
  await pane.see('nothing to rule on here');
});

test('an unreadable record is never all clear, and comes back once it is mended', async () => {
  const box = sandbox();
  const file = `needs/${box.add().id}.yaml`;
  const text = box.read(join(box.store, file));
  box.write(join(box.store, file), 'title: [');
  const pane = await inbox(box);
  expect(await pane.see('Blind spots (1)')).not.toMatch(/All clear|Nothing needs you/);
  pane.keys('Tab');
  await pane.see(`> unreadable: ${file}`);
  await pane.see('To mend it, in a terminal: `needs check`');
  box.write(join(box.store, file), text);
  await pane.see(/1 thing needs you[\s\S]*> blocking .*Redis/);
});

test('a store that cannot be read takes the calm off the screen, until it can be again', async () => {
  const box = sandbox();
  box.ok(['withdraw', box.add().id]);
  const pane = await inbox(box);
  await pane.see('All clear');
  const file = join(box.store, 'store.json');
  const text = box.read(file);
  box.write(file, '{');
  expect(await pane.see('Cannot tell: the store cannot be read')).toContain('store.json');
  expect(pane.screen()).not.toMatch(/All clear|Nothing needs you/);
  box.write(file, text);
  await pane.see('All clear');
  rmSync(box.store, { recursive: true });
  expect(await pane.see('The store is missing')).not.toContain('All clear');
});

test('the first ask of all is selected as it lands, and is ruled', async () => {
  const box = sandbox();
  const pane = await inbox(box);
  const { id } = box.add();
  await pane.see(/> blocking [\s\S]*\[y\] Use Redis/);
  await glance();
  pane.keys('y');
  await pane.see('All clear');
  expect(box.json(['show', id]).ruling.key).toBe('y');
});

test('SIGHUP gives the terminal back, and the inbox does not outlive its terminal', async () => {
  const box = sandbox();
  const command = `sh -c 'echo $$ > pid; exec needs'`;
  const stty = `${which('stty')} -g`;
  const pane = await inbox(box, 80, 24, `${stty} > before; ${command}`);
  process.kill(Number(box.read('pid')), 'SIGHUP');
  await pane.see('ended 129');
  expect(pane.tmux('display', '-p', '-t', pane.id, '#{alternate_on} #{cursor_flag} #{wrap_flag}')).toBe('0 1 1\n');
  pane.enter(`${stty} > after; ${command}`);
  await pane.see('q quit');
  expect(box.read('after')).toBe(box.read('before'));
  pane.tmux('kill-pane', '-t', pane.id);
  const state = () => spawnSync('ps', ['-o', 'stat=', '-p', box.read('pid').trim()], { encoding: 'utf8' }).stdout;
  await until(() => /^(Z|$)/.test(state().trim()));
});

test.each(SIZES)('at %i by %i: the last of 1,000 open needs is reached, found and ruled', async (width, height) => {
  const box = sandbox();
  const { id } = box.add({ title: 'Ask 0?' });
  const text = readFileSync(join(box.store, `needs/${id}.yaml`), 'utf8');
  const idOf = (n) => `200101-0000-${n.toString(16).padStart(4, '0')}`;
  for (let n = 1; n < 1000; n++)
    box.write(join(box.store, `needs/${idOf(n)}.yaml`), text.replace(id, idOf(n)).replace('Ask 0?', `Ask ${n}?`));
  const pane = await inbox(box, width, height);
  await pane.see('1000 things need you');
  pane.keys('G', 'k');
  await pane.see(/↑9\d\d more/);
  pane.enter('/ask 777?');
  await pane.see(/\(1 of 1000\)[\s\S]*y\/n rule/);
  pane.keys('n');
  await pane.see('999 things need you');
  expect(box.json(['show', idOf(777)]).ruling.key).toBe('n');
});
