import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';
import { agentIn } from '../hook/agent';
import * as e from '../hook/events';

const short = (box) => box.run(['status', '--short']).stdout;
const headline = (box) => box.ok(['status']).stdout.split('\n')[0];

test('a missing store, an unreadable record and a broken config are never all clear', () => {
  const box = sandbox();
  expect([box.json(['status']).allClear, short(box)]).toEqual([false, 'needs: store missing\n']);
  agentIn(box).send(e.start());
  expect([headline(box), short(box)]).toEqual(['All clear: nothing needs you.', 'all clear\n']);
  box.write(join(box.store, 'sessions/0123456789abcdef.json'), '{');
  expect(box.json(['status'])).toMatchObject({
    allClear: false,
    unreadable: [{ file: 'sessions/0123456789abcdef.json' }],
  });
  box.configure({ nonsense: 1 });
  expect(short(box)).toBe('needs: cannot look\n');
});

test('a mixed fleet is told in order, and an unchanged store gives the same JSON', () => {
  const box = sandbox();
  const { id } = box.add();
  agentIn(box, 's1').send(e.stop(e.ASK));
  agentIn(box, 'asks').send(e.stop(`${'A long preamble. '.repeat(20)}Should I merge it?`));
  agentIn(box, 'builds').send(e.stop(e.DONE, e.task('make all')));
  agentIn(box, 'far', { env: { NEEDS_HOST: 'lab' } }).send(e.start());
  box.ok(['board', 'put', 'next', 'ship']);
  const { stdout } = box.ok(['status']);
  const parts = [
    '^2 things need you; 1 session could not be checked',
    'Needs you \\(2\\)',
    'Should I merge it',
    'Sessions',
    `see need ${id}`,
    '⏳ on its work',
    'health unknown',
    'Silent hosts\nlab',
    'Board',
  ];
  expect(stdout).toMatch(new RegExp(parts.join('.*'), 's'));
  expect(stdout).not.toContain('preamble');
  expect(short(box)).toBe('2 need you · 1 question · 1 unknown · 1 working ⏳\n');
  expect(box.ok(['status', '--json']).stdout).toBe(box.ok(['status', '--json']).stdout);
});

test("an agent's text stays text", () => {
  const box = sandbox();
  box.ok(['substates', 'set', '--state', 'a|#[fg=red]|First', '--state', 'b|B|Second']);
  agentIn(box).send(e.permission(e.bash('echo \u001b[2J\u202e')));
  for (const character of ['\u001b', '\u202e']) expect(box.ok(['status']).stdout).not.toContain(character);
  expect(short(box)).toContain('##[fg=red]');
});

test('dismiss clears a mark until the next event', () => {
  const box = sandbox();
  const agent = agentIn(box, 'the-long-nightly-release');
  agent.send(e.stop(e.ASK));
  agentIn(box, 'the-other').send(e.start());
  for (const unclear of ['the-', 'nobody']) expect(box.run(['dismiss', unclear]).status).toBe(4);
  const [, shown] = /^(\S+) +\? /m.exec(box.ok(['status']).stdout);
  expect(box.run(['dismiss', shown], { session: 'another' }).status).toBe(3);
  box.ok(['dismiss', shown]);
  agent.send(e.notice('idle_prompt'));
  expect(box.json(['status']).allClear).toBe(true);
  agent.send(e.stop(e.ASK));
  expect(agent.row().mark).toBe('needs-you');
});

test('a stopped workspace explains a dead session, until a new one starts there', async () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.prompt());
  const record = agent.record();
  await agent.process.kill();
  expect(box.run(['workspace', 'mark', 'desk', 'paused']).status).toBe(2);
  box.ok(['workspace', 'mark', 'desk', 'stopped']);
  expect(box.json(['status'])).toMatchObject({ allClear: true, sessions: [{ mark: 'stopped' }] });
  expect(agent.record()).toEqual(record);
  agentIn(box, 's2').send(e.start());
  expect(box.json(['workspace', 'list']).workspaces).toEqual([{ host: 'desk', tmuxSession: null, state: 'running' }]);
});
