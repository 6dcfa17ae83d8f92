import { expect, test } from 'vitest';
import { holdGate } from '../../support/gate';
import { sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

test('the server answers while hooks decide, asks each once, and refuses an ask that changed meanwhile', async () => {
  const box = sandbox();
  const [plain, changed, ...many] = ['A?', 'B?', 'C?', 'D?'].map((title) => box.add({ title }).id);
  const gate = holdGate(box);
  const { call } = await serveIn(box);
  const needs = many.map((id) => ({ id, digest: box.json(['show', id]).digest }));
  const rulings = [plain, changed].map((id) => call(`/v1/needs/${id}/rule`, { body: { key: 'y' } }));
  const bulk = await call('/v1/needs/rule-recommended', { body: { needs }, headers: { prefer: 'respond-async' } });
  await gate.isAsked(3);
  expect([bulk.status, (await call('/v1/status')).json.needsYou]).toEqual([202, 4]);
  box.editRecord(`needs/${changed}.yaml`, (need) => Object.assign(need, { why: 'It is something else now.' }));
  gate.answer(0);
  expect((await Promise.all(rulings)).map(({ status }) => status)).toEqual([200, 409]);
  let outcome = bulk;
  while (outcome.status === 202) outcome = await call(`/v1/writes/${bulk.json.deciding}`);
  expect([outcome.json.ruled.map(({ id }) => id), outcome.json.leftOut]).toEqual([many, []]);
  expect(
    gate
      .asked()
      .map(({ id }) => id)
      .sort(),
  ).toEqual([plain, changed, ...many].sort());
  expect((await call('/v1/writes/unknown')).status).toBe(404);
});

test('an ask over /mcp waits for its hook alone, and is filed under the id that the hook saw', async () => {
  const box = sandbox();
  const gate = holdGate(box);
  const { call } = await serveIn(box);
  const options = ['y', 'n'].map((key) => ({ key, label: `Say ${key}`, consequence: `It goes by ${key}.` }));
  const ask = {
    kind: 'choice',
    title: 'Page by cursor?',
    why: 'Offsets skip rows.',
    options,
    recommendation: 'y',
    evidence: { note: 'Read both queries; only the cursor is stable.' },
  };
  const adding = call('/mcp', {
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'needs_add', arguments: ask } },
    headers: { accept: 'application/json, text/event-stream' },
  });
  await Promise.race([gate.isAsked(), adding.then(({ text }) => Promise.reject(new Error(text)))]);
  expect((await call('/v1/status')).json.needsYou).toBe(0);
  gate.answer(0);
  await adding;
  expect(box.json(['show', gate.asked()[0].id]).title).toBe('Page by cursor?');
});
