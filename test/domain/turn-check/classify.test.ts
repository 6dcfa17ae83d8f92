import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { builtinVerdict as classifyTurn } from '../../../src/app/turn-check/verdict';
import { placeWait } from '../../../src/domain/turn-check/builtin/asks';
import { isWaiting, MIN_CONFIDENCE, VERDICTS } from '../../../src/domain/turn-check/verdict';

const TURNS = readFileSync(new URL('turns.txt', import.meta.url), 'utf8')
  .split(/^\[(?=[a-z_ ]+\]$)/m)
  .slice(1)
  .flatMap((section) => {
    const [label, ...lines] = section.trim().split('\n');
    return lines.map((line) => ({ label: label.slice(0, -1), text: line.replaceAll('\\n', '\n') }));
  });

/** The line between the two waiting verdicts is soft, so both read as "waiting" here. */
function read(text) {
  const { verdict, confidence, isHandoff } = classifyTurn(text);
  if (isHandoff) return 'handoff';
  if (confidence < MIN_CONFIDENCE) return 'done';
  return isWaiting(verdict) ? `waiting ${placeWait(text).choice}` : verdict;
}

const LABELS = ['needs_input decision', 'needs_input act', 'blocked act', 'working', 'parked', 'handoff', 'done'];

test.each(LABELS)('reads at least 95 in 100 turns labelled %s', (label) => {
  const turns = TURNS.filter((turn) => turn.label === label);
  const missed = turns.filter(({ text }) => read(text) !== label.replace(/needs_input|blocked/, 'waiting'));
  expect(turns.length).toBeGreaterThan(5);
  expect(missed.length / turns.length, JSON.stringify(missed, null, 1)).toBeLessThanOrEqual(0.05);
});

test.each([
  ['The token has expired, so I cannot push. Please sign in again.', 'blocked'],
  ['Please open the page and tell me what you see.', 'needs_input'],
  ['The build is running in the background. Which region should it go to?', 'needs_input'],
  ['I handed it to a worker. Which branch should it target?', 'needs_input'],
  ["The build is still running. I'll check back in 10 minutes.", 'working'],
  ["I'll check back in 10 minutes.", 'parked'],
  ["Nothing to do until the cache expires. I've scheduled a check for tomorrow at 09:00.", 'parked'],
  ['I set a reminder to look at the metrics on Monday.', 'parked'],
  ['Reminder set for 14:30.', 'parked'],
  ['The fix is in, and I set a timer for 20 minutes from now to read the logs.', 'parked'],
  ["I've scheduled a follow-up for Friday.", 'parked'],
  ['I set a reminder for you on Monday.', 'done'],
  ['I can set a reminder to look at the metrics on Monday.', 'done'],
  ['I set up a link check in CI that runs daily.', 'done'],
  ['I set a reminder for Monday. Which dashboard should I read?', 'needs_input'],
  ["Once you have plugged the token in, say the word and I'll sign the tag.", 'needs_input'],
  ['Is a queue the right shape, or do you have something else in mind?', 'needs_input'],
  ["If this outline looks right, I'll write the chapters.", 'needs_input'],
  ['Fixed the pager, and the tests pass. Want me to push?', 'needs_input'],
  ['Renamed the flag, and kept the old name per your decision.', 'done'],
  ['Two agents are running. The summary starts once both report back.', 'working'],
  ["The patch is ready. I can't finish until the access request clears.", 'blocked'],
  ["Two agents are running. I'll merge their branches, then run lint and send your summary.", 'working'],
  ['Should the cache expire:\n\n1. After an hour\n2. Never', 'needs_input'],
  ['Saved. Plug the reader in. Confirm when the light is green.', 'needs_input'],
  ["I handed it off to a subagent. I'll report back when it finishes.", 'working'],
])('%j is %s and no handoff', (text, verdict) => {
  expect(classifyTurn(text)).toMatchObject({ verdict, isHandoff: false });
});

test('a handoff is done even while the worker runs', () => {
  const text = 'The worker is running in its own pane. You can close this session.';
  expect(classifyTurn(text)).toMatchObject({ verdict: 'done', isHandoff: true });
});

test.each(['', ' \n\t'])('%j is done with no confidence', (text) => {
  expect(classifyTurn(text)).toEqual({ verdict: 'done', confidence: 0, isHandoff: false });
});

describe('a long message', () => {
  const report = 'The parser keeps one token of lookahead. Its errors carry a line number.\n\n'.repeat(30);
  const code = `\`\`\`sh\n${'# Can you run this? Please tell me what you see.\n'.repeat(400)}\`\`\`\n`;

  test('is judged by its end', () => {
    expect(read(`Which parser do you want?\n\n${report}`)).toBe('done');
    expect(read(`${report}Which parser do you want?`)).toBe('waiting decision');
  });

  test('is read rightly when the cut falls inside code', () => {
    expect(read(`${report}${code}\nThat is the whole script.`)).toBe('done');
    expect(read(`${report}${code}\nShall I apply it?`)).toBe('waiting decision');
  });

  test('keeps its ask above a table, references and client directives', () => {
    const after = `${'| a | b |\n'.repeat(40)}\nSources:\n${'- [A page](https://example.com)\n'.repeat(40)}::git-push{a="b"}`;
    expect(read(`Which of these do you want?\r\n\r\n${after}`)).toBe('waiting decision');
  });
});

describe('placing', () => {
  test.each([
    'How should we deploy?\nRun the script manually\nLog in and use the console',
    'Which fix? Restart the service / Roll back',
    'Pick an option\n- Postgres\n- SQLite',
    'Database: which one do you want?\n1. Install Postgres\n2. Keep SQLite',
  ])('the form %j is a decision', (text) => {
    const { choice, confidence } = placeWait(text);
    expect(choice).toBe('decision');
    expect(confidence).toBeGreaterThanOrEqual(MIN_CONFIDENCE);
  });

  test('a required step outranks a later question', () => {
    expect(placeWait('You need to run this:\n```\nmake key\n```\nWant me to tidy up meanwhile?').choice).toBe('act');
  });

  test.each(['', 'The sky is grey.'])('%j is left unsorted', (text) => {
    expect(placeWait(text).confidence).toBeLessThan(MIN_CONFIDENCE);
  });
});

test('any text gets a well-formed and repeatable answer', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\n', '```', '`', '"', '- ', '# ', '| ', '?', '(', '**', ' once you ', " I'll "),
    fc.constantFrom(...TURNS.map((turn) => turn.text)),
  );
  const check = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
    const text = pieces.join('');
    const reading = classifyTurn(text);
    expect(VERDICTS).toContain(reading.verdict);
    expect(classifyTurn(text)).toEqual(reading);
    if (reading.isHandoff) expect(reading.verdict).toBe('done');
    // A text that is not English has no confidence, and counts as waiting.
    if (reading.verdict !== 'done' && reading.confidence > 0)
      expect(reading.confidence).toBeGreaterThanOrEqual(MIN_CONFIDENCE);
    for (const { confidence } of [reading, placeWait(text)]) expect(confidence >= 0 && confidence <= 1).toBe(true);
  });
  fc.assert(check, { seed: 1, numRuns: 400 });
});

test.each(['a', ' ', '`', '"', '[', '(', '\n', '. ', 'once ', 'agent is '])('megabytes of %j hide no ask', (unit) => {
  expect(read(`${unit.repeat(2 ** 21)}\n\nShall I proceed?`)).toBe('waiting decision');
});
