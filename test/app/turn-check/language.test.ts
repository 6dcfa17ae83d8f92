import { expect, test } from 'vitest';
import { builtinVerdict } from '../../../src/app/turn-check/verdict';
import { tick } from '../../../src/app/upkeep/tick';
import { agentIn, contextOf, statusOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { sandbox } from '../../support/sandbox';
import { judged, withProvider } from './provider';

const GERMAN = 'Bitte sag mir, welche Variante ich nehmen soll.';
const REPORT = 'I moved the cache into its own module. All tests pass, and the build is green.';
const OTHERS = [
  ...[GERMAN, '続行してよいか教えてください。', '请确认。', '계속할지 알려주세요.', 'Скажите, какой вариант выбрать.'],
  ...[
    'أخبرني إن كنت تريد المتابعة.',
    'कृपया बताइए।',
    'โปรดยืนยัน',
    'Dis-moi quelle option tu préfères.',
    'Merci de confirmer.',
  ],
  ...[
    'Dime si continúo.',
    'Confirma por favor.',
    'Me diga se posso fazer o merge.',
    'Mohon konfirmasi.',
    'Fertig.',
    'Listo.',
  ],
  ...[
    'Beri tahu saya kalau mau push ke main.',
    'Hãy cho tôi biết.',
    'Lütfen onaylayın.',
    'Laat me weten of ik door kan gaan.',
  ],
  ...[
    'Fammi sapere come procedere.',
    'Daj mi znać.',
    'Sag Bescheid.',
    '`main`にmergeしてよいか教えてください。',
    'À toi de choisir.',
  ],
];

test.each(OTHERS)('%s is not read, alone or after an English report', (text) => {
  for (const message of [text, `${REPORT} ${text}`, `${REPORT}\n\n**${text}**`])
    expect(builtinVerdict(message).isUnread, message).toBe(true);
});

test.each([
  ...[
    '',
    'Done.',
    'LGTM',
    'Fixed typo in README',
    '✅ 🎉',
    'src/größe/index.ts',
    'Bumped lodash.',
    'All green.',
    'Refactored.',
  ],
  ...[
    'Added José Müller and 田中 to the authors.',
    'The label now reads "続行してください".',
    'Ran eslint, vitest and tsc.',
  ],
  ...[
    `Done.\n\`\`\`\n${GERMAN}\n\`\`\``,
    `Translated:\n\n| de | ${GERMAN} |`,
    'Merged PR #12 into main.',
    'No changes.',
  ],
])('%j is read', (text) => expect(builtinVerdict(text).isUnread).toBeUndefined());

test('the session is unknown until its next turn, or until turn check is off', async () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.stop(GERMAN));
  expect(agent.row()).toMatchObject({ mark: 'unknown', agentState: 'finished' });
  expect(statusOf(box)).toMatchObject({ allClear: false, needsYou: 0 });
  expect(box.ok(['turn-check'], { input: GERMAN }).stdout).toMatch(/^unknown.*turnCheck\.provider/s);
  expect(box.run(['status'], { env: { COLUMNS: '200' } }).stdout).toContain('turnCheck.provider');
  agent.send(e.prompt(), e.stop());
  expect(agent.row().mark).toBe('done');
  agent.send(e.prompt(), e.stop(GERMAN));
  box.configure({ turnCheck: { provider: 'off' } });
  await tick(contextOf(box));
  expect(agent.row().mark).toBe('done');
});

test.each([
  [['done', 0.9], 'done'],
  [['needs_input', 0.9], 'needs-you'],
  [['done', 0.3], 'unknown'],
  [(response) => response.writeHead(400).end(), 'unknown'],
])("a provider's answer %j gives %s", async (status, mark) => {
  const agent = agentIn((await withProvider('chat', { status })).box);
  agent.send(e.stop(GERMAN));
  await judged(agent);
  expect(agent.row().mark).toBe(mark);
});
