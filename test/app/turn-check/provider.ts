import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { jobsEnded } from '../../faces/hook/agent';
import { sandbox, until } from '../../support/sandbox';

function replyOf(protocol, name, [choice, confidence]) {
  if (protocol === 'evaluate') return { answers: { [name]: { choice, probabilities: { [choice]: confidence } } } };
  return { choices: [{ message: { content: JSON.stringify({ choice, confidence }) } }] };
}

/**
 * A sandbox whose provider is a server on loopback. `answers` has, for each question, a choice and its confidence,
 * or a function that may give those later or write the response itself.
 */
export async function withProvider(protocol, given = {}) {
  const answers = { status: ['needs_input', 0.9], needs: ['act', 0.9], ...given };
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const body = JSON.parse(raw);
    const name = body.response_format?.json_schema.name ?? Object.keys(body.questions)[0];
    requests.push({ name, raw, body, url: request.url, authorization: request.headers.authorization });
    const answer = typeof answers[name] === 'function' ? await answers[name](response) : answers[name];
    if (Array.isArray(answer)) response.end(JSON.stringify(replyOf(protocol, name, answer)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const box = sandbox({ env: { PROVIDER_KEY: 'a-key' } });
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await jobsEnded(box);
  });
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const settings = { provider: protocol, url, model: 'small', keyEnv: 'PROVIDER_KEY' };
  box.configure({ turnCheck: settings });
  return { box, answers, requests, settings };
}

/** An answer that waits until the test lets it go. */
export function held(answer) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = () => resolve(answer);
  });
  return Object.assign(() => released, { release });
}

export const judged = (agent) => until(() => !agent.record().awaitsVerdict);

export async function placed(agent) {
  const placement = () => (agent.record().dialog ?? agent.record().wait)?.placement;
  await until(() => placement() && !placement().placingSince);
  return agent.row();
}
