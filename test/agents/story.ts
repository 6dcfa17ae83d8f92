import { expect } from 'vitest';
import { anAsk } from '../support/sandbox';
import { pause } from './machine';

// The steps that are the same for several clients.

export const ASK = [
  "needs add --kind choice --title 'Keep sessions in Redis?' --why 'Logins must outlast a deploy.'",
  "--option 'y|Use Redis|One more service' --option 'n|Use Postgres|Slower' --recommend y --note 'Tried both.'",
].join(' ');
export const TOOL_ASK = anAsk({ title: 'Keep carts in Redis?' });
export const A_MINUTE = 65_000;

const FILED = 'I have filed a need. Which store do you want?';

/** What the mock model says to a ruling, and to the result of either ask. The first that fits counts. */
export const REPLIES = [
  // The result of a repeated ask also quotes the earlier ruling's note.
  { on: 'Blocking: stop until', text: FILED },
  { on: 'Noted for', text: 'Going on with Redis.' },
  { on: TOOL_ASK.title, text: FILED },
];

export async function lastHeard(machine) {
  return (await machine.call('heard')).at(-1);
}

export async function expectHealthy(machine, client) {
  const { checks } = await machine.needs('doctor');
  const ours = checks.filter(({ name }) => name.startsWith(client) || name === 'failures');
  expect(ours.length).toBeGreaterThan(4);
  expect(ours.filter(({ status }) => status !== 'ok')).toEqual([]);
}

export async function dialogClearsOnEscape(machine, dialog) {
  await machine.prompt('please-escalate');
  await machine.see(dialog);
  // A client's live status can tell of the wait a moment before its hook says what is asked.
  await machine.until(async () => (await machine.needs('status')).sessions[0].message?.includes('touch'), 'its text');
  const { status, session } = await machine.session({ agentState: 'waiting' });
  expect(session).toMatchObject({ mark: 'needs-you', wait: { type: 'dialog' } });
  expect(status.allClear).toBe(false);
  // Long enough for the client's reminder, which is the same wait.
  await pause(8000);
  expect(await machine.needs('status')).toMatchObject({ needsYou: 1, sessions: [{ since: session.since }] });

  await machine.keys('Escape');
  await machine.until(async () => (await machine.needs('status')).needsYou === 0, 'the end of the wait');
  expect((await machine.session({ mark: 'idle' })).status.sessions).toMatchObject([{ id: session.id }]);
}

/** The agent has asked. Its turn ends, and after `delayMs` a ruling wakes it, once. */
export async function rulingWakes(machine, delayMs) {
  const ended = async () => {
    const status = await machine.needs('status');
    return status.sessions.some(({ foldedInto }) => foldedInto) && status;
  };
  const { needs, sessions, needsYou } = await machine.until(ended, "a turn that ends on the agent's need");
  expect([needsYou, needs[0].pane.sessionId]).toEqual([1, sessions[0].id]);

  await pause(delayMs);
  await ruleAndSeeItWake(machine);
}

export async function ruleAndSeeItWake(machine) {
  const { needs, needsYou } = await machine.needs('status');
  const [{ id, pane }] = needs;
  expect(needsYou).toBe(1);
  const note = `Noted for ${id}.`;
  await machine.needs('rule', id, 'y', '--note', note);
  await machine.session({ id: pane.sessionId, mark: 'done', message: 'Going on with Redis.' });
  await pause(3000);
  expect(await machine.needs('status')).toMatchObject({ needsYou: 0, undelivered: [] });
  const told = (await machine.call('heard')).filter(({ news }) => news.includes(note));
  expect(told.map(({ news }) => news.split(note).length - 1)).toEqual([1]);
}
