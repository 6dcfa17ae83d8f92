import { expect, test } from 'vitest';
import { VERDICT_QUESTION } from '../../../src/domain/turn-check/placement';
import { askProvider } from '../../../src/system/network/providers';
import { held, withProvider } from './provider';

async function asking(status, timeout = '20s') {
  const { settings, requests } = await withProvider('chat', { status });
  const exchange = { response: 'Done.', request: '' };
  const answer = await askProvider({ ...settings, timeout }, VERDICT_QUESTION, exchange, {
    PROVIDER_KEY: 'a-key',
  }).then(
    ({ choice }) => choice,
    ({ message }) => message,
  );
  return [answer, requests.length];
}

const refusing =
  (status, error, after = '0') =>
  (response) =>
    response.writeHead(status, { 'retry-after': after }).end(JSON.stringify({ error }));

test.each([408, 409, 429, 503])('%d is tried again', async (status) => {
  let tries = 0;
  expect(await asking((response) => (tries++ ? ['done', 0.9] : refusing(status, '')(response)))).toEqual(['done', 2]);
});

test.each([
  [refusing(500, 'out of\nmemory'), /HTTP 500\): out of memory$/, 3],
  [refusing(429, { type: 'insufficient_quota', message: 'No credit' }), /No credit/, 1],
  [refusing(429, 'Later', '3600'), /Later/, 1],
  [refusing(401, { message: `Bad a-key ${'x '.repeat(900)}` }), /Bad \[redacted] [x ]{200,300}…$/, 1],
])("a refusal keeps the server's words, and tries are bounded: %#", async (status, reason, tries) => {
  expect(await asking(status)).toEqual([expect.stringMatching(reason), tries]);
});

test('the time limit is the configured one', async () => {
  expect((await asking(held(), '200ms'))[0]).toContain('timed out after 0.2 s');
});

const DRAFT = 'Maybe {"choice": "done", "confidence": 1}';
test.each([
  [`<think>${DRAFT} or {not}</think>\n{"choice": "blocked", "confidence": 0.9}`, 'blocked'],
  [`${DRAFT}</think>{"choice": "blocked", "confidence": 0.9}`, 'blocked'],
  [`<think>${DRAFT}`, 'no choice'],
])('thinking is not the answer: %s', async (content, expected) => {
  const [answer] = await asking((response) => response.end(JSON.stringify({ choices: [{ message: { content } }] })));
  expect(answer).toContain(expected);
});
