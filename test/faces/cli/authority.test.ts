import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';
import { agentIn } from '../hook/agent';
import { prompt } from '../hook/events';
import { OPTIONAL } from './asks';

const refused = (reason) => ({ status: 3, stderr: expect.stringMatching(reason) });

test('restamp is refused from elsewhere, and while the asker is alive', async () => {
  const box = sandbox();
  const asker = agentIn(box, 's1');
  asker.send(prompt());
  const { id } = box.add();
  const restamp = (options) => box.run(['restamp', id], { session: 's2', ...options });
  expect(restamp({ cwd: box.home })).toMatchObject(refused('elsewhere'));
  expect(restamp({ env: { NEEDS_HOST: 'laptop' } })).toMatchObject(refused('elsewhere'));
  expect(restamp()).toMatchObject(refused('still alive'));
  await asker.process.kill();
  expect(restamp().status).toBe(0);
  expect(box.run(['withdraw', id], { session: 's1' })).toMatchObject(refused('session s2'));
  expect(box.json(['restamp', id], { session: 's2', cwd: box.home }).pane.cwd).toBe(box.home);
});

test('an agent that may rule on edits is refused on one of high impact, and on other kinds', () => {
  const box = sandbox();
  box.configure({ agentsMayRule: ['edit', 'choice'] });
  const edit = (lines) => ({ kind: 'edit', evidence: { files: [{ path: 'new.txt', content: 'x\n'.repeat(lines) }] } });
  const rule = (ask) => box.run(['rule', box.add(ask).id, 'y'], { session: 's2' });
  expect(rule(edit(500)).status).toBe(0);
  expect(rule(edit(501))).toMatchObject(refused('high impact'));
  expect(rule({ kind: 'constraint' })).toMatchObject(refused('kind constraint'));
});

test('no default is taken after the person ruled on an earlier form of the ask', () => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  box.ok(['rule', id, 'n']);
  box.editRecord(`needs/${id}.yaml`, (need) => {
    need.options[1].label = 'Use SQLite';
  });
  box.makeDue(id);
  expect(box.json(['defaults'])).toMatchObject({ taken: [], left: [{ id, reason: expect.stringMatching('changed') }] });
  expect(box.run(['wait', id, '--timeout', '1ms'], { session: 's1' }).status).toBe(5);
  expect(box.json(['show', id])).toMatchObject({ status: 'open', overdue: true, rulings: [{ outdated: true }] });
});
