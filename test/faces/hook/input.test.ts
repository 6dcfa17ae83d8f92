import { join } from 'node:path';
import { expect, test } from 'vitest';
import { healthOfProcess } from '../../../src/system/programs/processes';
import { filesIn, sandbox } from '../../support/sandbox';
import { agentIn, troublesOf } from './agent';
import * as e from './events';

test.each(['claude', 'codex', 'statusline', 'wake'])('hook %s takes garbage in silence, and logs it', (which) => {
  const box = sandbox();
  const inputs = ['', `{"prompt": "${e.TOKEN}`, '[]', '{"session_id": 7}', Buffer.from([0xff, 0, 0xfe])];
  for (const input of inputs)
    expect(box.run(['hook', which], { input })).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(troublesOf(box)).toHaveLength(inputs.length);
  expect(troublesOf(box).join()).not.toContain(e.TOKEN);
  expect(filesIn(box.store)).toEqual({});
});

test('fields of the wrong type, and an id that looks like a path, do no harm', () => {
  const box = sandbox();
  const agent = agentIn(box, '../../x');
  agent.send(
    e.prompt(7),
    e.permission({ tool_name: 'AskUserQuestion', tool_input: { questions: [null, { options: 3 }] } }),
  );
  expect(agent.row().mark).toBe('needs-you');
  agent.send(e.stop({}, { background_tasks: 'x', session_crons: null, cwd: 4 }));
  expect(agent.row().mark).toBe('done');
  expect(troublesOf(box)).toEqual([]);
});

test.each([[['hook']], [['hook', 'cursor']], [['hook', 'claude', '--dir']], [['--nope', 'hook', 'claude']]])(
  '%j exits 0, and is logged',
  (args) => {
    const box = sandbox();
    expect(box.run(args, agentIn(box).options(e.prompt()))).toMatchObject({ status: 0, stdout: '' });
    expect(troublesOf(box)).toHaveLength(1);
  },
);

test('an unknown flag does not cost the event', () => {
  const box = sandbox();
  const agent = agentIn(box);
  box.ok(['hook', 'claude', '--fast'], agent.options(e.permission()));
  expect(agent.row().mark).toBe('needs-you');
  expect(troublesOf(box)).toEqual([expect.stringContaining('--fast')]);
});

test.each([
  ['a broken config', (box) => box.configure({ turnCheck: { provider: 'oracle' } }), /config/],
  ['a store that is a file', (box) => box.write(box.store, ''), /not a directory/],
  ['a store that cannot take a session', (box) => box.write(join(box.store, 'sessions'), ''), /sessions/],
  ['a store of a newer format', (box) => box.write(join(box.store, 'store.json'), '{"format": 99}'), /format/],
])('%s exits 0, and is logged', (_name, spoil, message) => {
  const box = sandbox();
  spoil(box);
  expect(agentIn(box).send(e.stop())).toBe('');
  expect(troublesOf(box)).toEqual([expect.stringMatching(message)]);
});

test('an event that changes nothing writes nothing', () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.prompt());
  const files = filesIn(box.store);
  agent.send(e.before(), e.after(), e.batch(), e.notice('idle_prompt'), e.event('Novel'), e.start('compact'));
  agent.send(e.event('Novel'));
  expect(filesIn(box.store)).toEqual(files);
});

test('an unreadable record is replaced at the next event', () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.prompt());
  box.write(join(box.store, 'sessions', Object.keys(filesIn(join(box.store, 'sessions')))[0]), '{');
  agent.send(e.stop(e.ASK));
  expect(agent.row().mark).toBe('needs-you');
});

test('no secret reaches the store', () => {
  const box = sandbox();
  const agent = agentIn(box, 's1', { env: { CLAUDE_CODE_MESSAGING_TOKEN: e.TOKEN } });
  const text = `Use ${e.TOKEN} and DB_SECRET=hunter2open?`;
  const form = {
    tool_name: 'AskUserQuestion',
    tool_input: { questions: [{ question: text, options: [{ label: text }] }] },
  };
  for (const event of [
    e.prompt(text),
    e.permission(e.bash(text)),
    e.before(form),
    e.stop(`${'word '.repeat(9000)}${text}`),
    e.failure(text),
  ]) {
    agent.send(event);
    const stored = Object.values(filesIn(box.store)).join();
    expect(stored).toContain('[redacted]');
    expect(stored).not.toMatch(new RegExp(`${e.TOKEN}|hunter2open`));
  }
});

test('a pid that was used again is dead, and one in another namespace is unknown', () => {
  const agent = agentIn(sandbox());
  agent.send(e.start());
  const { process } = agent.record();
  expect(healthOfProcess(process, {})).toBe('alive');
  expect(healthOfProcess({ ...process, startedAt: `${process.startedAt}1` }, {})).toBe('dead');
  expect(healthOfProcess({ ...process, startedAt: '/1' }, {})).toBe(
    process.startedAt.includes('/') ? 'unknown' : 'dead',
  );
  expect(healthOfProcess({ ...process, namespace: 'pid:[1]' }, {})).toBe('unknown');
});
