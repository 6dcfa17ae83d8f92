import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordEvent } from '../../src/app/hooks/record-event';
import { addNeed } from '../../src/app/needs/add';
import { listNeeds } from '../../src/app/needs/list';
import { showNeed } from '../../src/app/needs/show';
import { checkStore } from '../../src/app/upkeep/check';
import { clientNamed } from '../../src/clients/all';
import { NeedsError } from '../../src/domain/errors';
import { countSentences } from '../../src/domain/text/sentences';
import { readAnyYaml, readSimpleJson, readYaml } from '../../src/store/codec/read-yaml';
import { anAsk, sandbox } from '../support/sandbox';
import { tally } from '../support/tally';
import { scene } from './writes';

// Diffs, deadlines, durations, secrets and the YAML reader are fuzzed beside their own tests.

const runs = (numRuns) => ({ seed: 20_270_105, numRuns });
const jumble = (...pieces) =>
  fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 2 })), { maxLength: 30 });
const textOf = (...pieces) => jumble(...pieces).map((parts) => parts.join(''));

/** Any other error would reach the user as a fault, with no word on what to mend. */
function attempt(cases, work) {
  try {
    const result = work();
    cases.count('accepted');
    return result;
  } catch (error) {
    expect(error).toBeInstanceOf(NeedsError);
    expect(error.code).not.toBe('fault');
    cases.count('refused');
  }
}

test('the quick JSON reader agrees with the yaml package, or gives up', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), textOf('"', '\\', ':', '{', '1', '__proto__'));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, text, fc.constantFrom(null, true, 1), tie('list'), tie('mapping')),
    list: fc.array(tie('value'), { maxLength: 3 }),
    mapping: fc.dictionary(text, tie('value'), { maxKeys: 3 }),
  }));
  let read = 0;
  const agrees = (data, indent) => {
    const json = JSON.stringify([data], null, indent);
    const quick = readSimpleJson(json);
    if (quick === undefined) return;
    read++;
    expect(quick).toEqual(readAnyYaml(json));
  };
  fc.assert(fc.property(value, fc.constantFrom(0, 2), agrees), runs(500));
  expect(read).toBeGreaterThan(200);
});

test('any text is read as YAML or refused as malformed', () => {
  const marks = ['\n', '\r', '  ', '- ', 'a: ', '? ', '"', "'", '[', ']', '{', '}', ',', '|', '>', '#', '//', '```'];
  const yaml = textOf(...marks, '&a ', '*a', '<<: ', '!!set ', '!x ', '---\n', '%YAML 1.1\n', '__proto__: ', '\t');
  const cases = tally();
  const read = (text) => void attempt(cases, () => readYaml(text));
  fc.assert(fc.property(yaml, read), runs(3000));
  cases.expectAtLeast({ accepted: 1000, refused: 500 });
});

test('no text has more sentences than stops, and one', () => {
  const prose = textOf('.', '. ', '。', '?', '`', '```', '"', 'e.g.', 'Word', ' ', '\n', '1.');
  const isBounded = (text) => countSentences(text) <= text.split(/[.!?。！？｡]/).length;
  fc.assert(fc.property(prose, isBounded), runs(2000));
});

test('an ask with anything in any field is refused with its problems, or filed so that it reads back', () => {
  const { agent, person } = scene(sandbox());
  const word = fc.oneof(textOf('y', '2h', 'edit', '\n', ' ', '\0', '\ud800', '../', '@@\n+'), fc.jsonValue());
  const file = fc.record({ path: word, diff: word, old: word, new: word, content: word }, { requiredKeys: [] });
  const fields = [...Object.keys(anAsk()), 'level', 'default', 'decideBy', 'applyOn'];
  const change = fc.oneof(
    fc.dictionary(fc.constantFrom(...fields), word, { maxKeys: 2 }),
    fc.record({ evidence: fc.record({ note: word, files: fc.array(file, { maxLength: 2 }) }) }),
    fc.record({ evidence: fc.record({ files: fc.tuple(fc.record({ path: word, content: word })) }) }),
  );
  const cases = tally();
  const readsBack = (fields) => {
    const view = attempt(cases, () => addNeed(agent, anAsk(fields)).view);
    if (view?.evidence.files?.length) cases.count('accepted with a file');
    if (view) expect(showNeed(person, view.id)).toEqual(view);
  };
  fc.assert(fc.property(change, readsBack), runs(400));
  cases.expectAtLeast({ accepted: 40, 'accepted with a file': 10, refused: 100 });
  expect(listNeeds(person).needs.length).toBeGreaterThan(20);
  expect(checkStore(person).defects).toEqual([]);
});

test('a hook event with anything in any field is taken, and leaves a valid session', () => {
  const { agent, person } = scene(sandbox());
  const names = `SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolBatch Notification
    SubagentStop Stop StopFailure Interrupt SessionEnd`.split(/\s+/);
  const words = ['AskUserQuestion', 'permission_prompt', 'clear', 'needs_add', 'Shall I? ', ' ', '\n', '\0', '\ud800'];
  const any = fc.oneof(fc.constantFrom('', ...words), textOf(...words), fc.jsonValue({ maxDepth: 2 }));
  const some = (keys, value = any) => fc.dictionary(fc.constantFrom(...keys.split(' ')), value);
  const inner = some('command description plan question label status');
  const nested = fc.oneof(any, inner, fc.array(inner), some('questions', fc.array(some('question options'))));
  const event = fc.tuple(
    fc.record({ hook_event_name: fc.constantFrom(...names) }),
    some('source prompt tool_name notification_type message last_assistant_message error reason agent_id'),
    some('tool_input tool_response background_tasks session_crons', nested),
  );
  const take = (client, parts) =>
    void recordEvent(
      agent,
      { sessionId: 's1', agent: client },
      clientNamed(client).readEvent(Object.assign({}, ...parts), { HOME: '/nowhere' }).change,
    );
  fc.assert(fc.property(fc.constantFrom('claude', 'codex'), event, take), runs(400));
  expect(checkStore(person)).toEqual({ checked: 3, defects: [] });
});
