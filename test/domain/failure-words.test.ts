import { expect, test } from 'vitest';
import { inScreenWords } from '../../src/domain/words/failures';
import { sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';

test("the server's errors reach a screen with no flag, and with no command that a screen does itself", async () => {
  const box = sandbox();
  const [open, ruled] = ['A?', 'B?'].map((title) => box.add({ title }).id);
  box.ok(['rule', ruled, 'y']);
  const { call } = await serveIn(box);
  for (const [path, body] of [
    [`needs/${open}/rule`, {}],
    [`needs/${open}/rule`, { key: 'q' }],
    [`needs/${open}/rule`, { key: 'y', done: true }],
    [`needs/${open}/rule`, { key: 'y', only: ['a'] }],
    [`needs/${open}/hold`, { release: true }],
    [`needs/${open}/snooze`, {}],
    [`needs/${ruled}/rule`, { key: 'n' }],
    [`needs/${ruled}/comment`, { text: 'Why?' }],
    ['needs/nothing/rule', { key: 'y' }],
    ['sessions/nobody/dismiss', {}],
  ]) {
    const { json } = await call(`/v1/${path}`, { body });
    const { message, hint } = inScreenWords(json.error);
    expect(`${json.error.message} ${json.error.hint}`).toMatch(/--|`needs/);
    expect(`${message} ${hint}`).not.toMatch(/--|`|terminal/);
  }
});

test("a hook's own words stay as they are", () => {
  const said = { code: 'refused', message: 'The hook refused: no --force', hint: '', problems: [] };
  expect(inScreenWords(said)).toEqual(said);
});

test.each([
  ['d-d138a0b1c2d3e4f5a6b7c8d9 was not answered: it has ended.', '“make” in shop was not answered: it has ended.'],
  ['270105-0900-3fa2 is not held.', '“make” in shop is not held.'],
  ['Session 4d21-ce99 has moved on.', '“make” in shop has moved on.'],
  ['needs/270105-0900-3fa2.yaml cannot be read.', 'needs/270105-0900-3fa2.yaml cannot be read.'],
  ['Run `needs revert 270105-0900-3fa2`.', 'Run `needs revert 270105-0900-3fa2`.'],
])('%j is said as %j', (message, said) => {
  expect(inScreenWords({ code: 'refused', message, hint: '', problems: [] }, '“make” in shop').message).toBe(said);
});
