import { describe, expect, test } from 'vitest';
import { launch, shell, trustHooks } from './codex-machine';
import { HOME, machineFor } from './machine';
import { lastHeard } from './story';

const asking = (on, ...questions) => ({ on, tool: 'request_user_input_async', input: { questions } });
const SHAPE = { title: 'Which shape?', options: ['Round', 'Square'] };
const properties = { place: { type: 'string', enum: ['live', 'trial'] }, copies: { type: 'integer' } };
const FORM = { message: 'Deploy where?', requestedSchema: { type: 'object', properties, required: ['place'] } };
const calling = (tool) => ({ on: `please-${tool}`, namespace: 'mcp__deploy', tool, input: FORM });
const BUSY = shell('', `until [ -e ${HOME}/go-on ]; do sleep 1; done`, { yield_time_ms: 30_000 });
const REPLIES = [
  asking('please-one', SHAPE, { title: 'Which name?' }),
  { ...asking('please-two', SHAPE), beside: [asking('', { title: 'Which size?', options: ['S', 'L'] }), BUSY] },
  calling('survey'),
  calling('ship'),
];

function machineWith(command) {
  const machine = machineFor(async () => {
    await launch(machine, command, undefined, REPLIES);
    await trustHooks(machine);
  });
  /** The open dialogs, once each has one of these in its `TYPE: TEXT`, and all can be answered. */
  const open = (...texts) =>
    machine.until(async () => {
      const rows = (await machine.needs('status')).sessions.flatMap(({ dialogs }) => dialogs);
      const fits = ({ type, text, answerable }, at) => answerable && `${type}: ${text}`.includes(texts[at]);
      return rows.length === texts.length && rows.every(fits) && rows;
    }, texts.join());
  const heard = (pattern) => machine.until(async () => pattern.test((await lastHeard(machine)).news), `${pattern}`);
  return { machine, open, heard };
}

async function outlastsItsTurn({ machine, open, heard }) {
  await machine.prompt('please-one');
  await machine.see(/Worked for/);
  const [{ id }] = await open('Which shape?\nWhich name?');
  await machine.needs('answer', id, '--pick', 'square', '--pick', 'Map<K,V>');
  await machine.see(/Re: Which shape\?\s+Square/);
  await heard(/Square.*Map<K,V>/);
  const { status, session } = await machine.session({ mark: 'done' });
  expect([status.allClear, (await machine.needs('show', session.id)).request]).toEqual([true, 'please-one']);
  return session;
}

// In each group, a test goes on from the one before.

describe('under the daemon', () => {
  const parts = machineWith('codex');
  const { machine, open, heard } = parts;

  test('a question beside the turn outlasts it, and is answered from the inbox', () => outlastsItsTurn(parts));

  test('our looks at the daemon leave its User-Agent alone', async () => {
    const agents = new Set((await machine.call('heard')).map(({ userAgent }) => userAgent));
    expect([...agents]).toEqual([expect.stringContaining('(codex-tui;')]);
  });

  test('of two calls, the inbox answers one and the pane the other', async () => {
    await machine.prompt('please-two');
    const [, size] = await open('Which shape?', 'Which size?');
    await machine.needs('answer', size.id, '--pick', 'L');
    await open('Which shape?');
    await machine.choose(/to answer/, 'S-Left');
    await machine.choose(/enter submit/, 'Enter');
    await machine.see(/Messages to be submitted/);
    machine.write(`${HOME}/go-on`, '');
    await machine.session({ mark: 'done' });
    await heard(/Round/);
    expect((await lastHeard(machine)).whole).toMatch(/answer\\":\\"L\\/);
  });

  test("an MCP server's form is shown whole and answered", async () => {
    await machine.prompt('please-survey');
    const [{ id }] = await open('form:');
    expect(await machine.needs('show', id)).toMatchObject({ server: 'deploy', message: 'Deploy where?' });
    const picks = (await machine.needs('show', id)).questions.map(({ question }) =>
      question === 'place' ? 'trial' : '3',
    );
    await machine.needs('answer', id, ...picks.flatMap((pick) => ['--pick', pick]));
    await heard(/^(?=.*accept)(?=.*place\W+trial)(?=.*copies\W+:3)/);
    await machine.session({ mark: 'done' });
  });

  test('a form takes the place of the approval of its call', async () => {
    await machine.prompt('please-ship');
    await machine.needs('answer', (await open('Allow mcp__deploy__ship?'))[0].id, 'allow');
    await machine.see(/Server: deploy/);
    const [{ id }] = await open('form:');
    await machine.needs('answer', id, 'deny');
    await heard(/decline/);
    await machine.session({ mark: 'done' });
  });
});

describe('with no daemon', () => {
  const parts = machineWith('codex --no-daemon');
  const { machine } = parts;

  test('a question beside the turn is answered too, and the pane stays known', async () => {
    expect(await outlastsItsTurn(parts)).toMatchObject({ loc: 'agent:0', health: 'alive' });
  });

  test("an MCP server's form is a wait, until the pane answers it", async () => {
    await machine.prompt('please-survey');
    expect((await machine.session({ mark: 'needs-you' })).session.dialogs).toMatchObject([{ answerable: false }]);
    await machine.choose(/Deploy where/, 'Escape');
    await machine.session({ mark: 'done' });
  });
});
