import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { launchBrowser, openPage } from '../support/browser';
import { mcpIn, mcpOver } from '../support/mcp';
import { sampleStore } from '../support/sample-store';
import { ROOT, sandbox } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';
import { serveIn } from '../support/web';

const browser = await launchBrowser();
afterAll(() => browser.close());

const HEADLINE = '5 things need you; 1 session errored. 1 finished turn unread.';
const OVERRIDES = {
  billing: 'needs-you',
  importer: 'errored',
  search: 'working',
  mobile: 'on-its-work',
  docs: 'done',
  nightly: 'stopped',
};
const [RUNNER, LOGIN, POOL, PAGING] = [
  'Rent a larger CI runner?',
  'Log in to the registry',
  'Raise the pool size to 20?',
  'Page the orders by cursor?',
];

/** The faces that give the roll-up as data. */
async function rollUps(box, server) {
  const library = `console.log(JSON.stringify(require(${JSON.stringify(join(ROOT, 'dist/index.js'))}).openStore().status()))`;
  return {
    library: (await box.start([], { script: box.write('status.cjs', library) }).done).json,
    'MCP on stdio': await (await mcpIn(box)).ok('needs_status'),
    '/v1/status': (await server.call('/v1/status')).json,
    '/mcp': await (await mcpOver(server)).ok('needs_status'),
  };
}

function answerOfRollUp({ columns, needs, sessions }) {
  const titlesIn = (id) => needs.filter(({ subState = id }) => subState === id).map(({ title }) => title);
  return {
    columns: columns.map(({ id, name, count }) => [name, count, titlesIn(id)]),
    marks: Object.fromEntries(sessions.map(({ id, mark }) => [id, mark])),
  };
}

async function answerOfPage(server) {
  const { page } = await openPage(browser, server.url);
  await page.locator('.column').first().waitFor();
  return page.evaluate(() => {
    const all = (selector, within = document) => [...within.querySelectorAll(selector)];
    return {
      headline: all('h1')[0].textContent,
      columns: all('.column').map((column) => [
        all('h2', column)[0].firstChild.textContent.trim(),
        Number(all('.count', column)[0].textContent),
        all('[data-need] strong', column).map(({ textContent }) => textContent),
      ]),
      marks: Object.fromEntries(all('[data-session]').map(({ dataset }) => [dataset.session, dataset.mark])),
    };
  });
}

/** Reads a list with a heading for each column, and a row for each need and session. */
function answerOfText(text) {
  const [headline, ...lines] = text.split('\n').map((line) => line.split('│')[0].trim());
  const answer = { headline, columns: [], marks: {} };
  let titles = [];
  for (const line of lines) {
    const [, name, count] = /^(\w[\w ]*) \((\d+)\)/.exec(line) ?? [];
    if (name) titles = [];
    if (name?.startsWith('Needs')) answer.columns.push([name, Number(count), titles]);
    titles.push(...[RUNNER, LOGIN, POOL, PAGING].filter((title) => line.includes(title)));
    const session = Object.keys(OVERRIDES).find((id) => line.split(' ').includes(id));
    const word = /\b(permission|errored|crashed|failed|working|on its work|done|stopped|unknown|idle|ended)\b/.exec(
      line,
    )?.[0];
    if (session && word)
      answer.marks[session] = word
        .replace('permission', 'needs-you')
        .replace(/crashed|failed/, 'errored')
        .replaceAll(' ', '-');
  }
  return answer;
}

async function answerOfInbox(box) {
  const pane = tmuxIn(box, { width: 220, height: 50 }).open('inbox');
  pane.enter('needs');
  return answerOfText(await pane.see('Board ('));
}

test.each([
  ['without a set', ['clear'], [['Needs you', 5, [RUNNER, LOGIN, POOL, PAGING]]]],
  [
    'with the preset',
    ['set', '--preset'],
    [
      ['Needs a decision', 4, [RUNNER, POOL, PAGING]],
      ['Needs you to act', 1, [LOGIN]],
    ],
  ],
])('every face gives one answer, %s', async (_, action, columns) => {
  const box = sandbox();
  sampleStore(box);
  box.ok(['substates', ...action]);
  const server = await serveIn(box);
  const status = box.json(['status']);
  expect(status).toMatchObject({ needsYou: 5, allClear: false });
  expect(answerOfRollUp(status)).toEqual({ columns, marks: OVERRIDES });
  for (const [face, rollUp] of Object.entries(await rollUps(box, server))) expect.soft(rollUp, face).toEqual(status);
  const screens = {
    'needs status': answerOfText(box.ok(['status'], { env: { COLUMNS: '200' } }).stdout),
    'the terminal inbox': await answerOfInbox(box),
    'the page': await answerOfPage(server),
  };
  for (const [face, answer] of Object.entries(screens)) {
    expect.soft(answer, face).toEqual({ headline: HEADLINE, columns, marks: OVERRIDES });
  }
});
