// Makes records/, the example store, with the program's own operations, so that its stamps and digests are true.
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Ask, Kind, Need } from '../schemas/need';
import { FORMAT } from '../schemas/store';
import { openBoard } from '../src/app/board/read';
import { pushEntry, putLine } from '../src/app/board/write';
import type { Context } from '../src/app/context/context';
import { LEFT_OPEN, POOL, PROJECT } from '../src/app/demo/demo';
import { ackNeed } from '../src/app/needs/asker';
import { takeDueDefaults } from '../src/app/needs/defaults';
import { draftNeed } from '../src/app/needs/draft-need';
import { holdNeed, ruleOnNeed, withdrawNeed } from '../src/app/needs/rule';
import { openContext } from '../src/app/startup/open-context';
import { changeSet } from '../src/app/substates/change';
import { NEEDS } from '../src/store/kinds/all';
import { create, firstVersion } from '../src/store/records/update';

const SHOWN_PROJECT = '/home/dev/shop';
const home = realpathSync(mkdtempSync(join(tmpdir(), 'needs-records-')));
const project = join(home, 'shop');
const dir = join(home, 'store');
let clock = Date.parse('2026-11-02T09:00:00Z');

function on(host: string, session?: string): Context {
  const env = { HOME: home, NEEDS_HOST: host, ...(session && { NEEDS_SESSION: session }) };
  clock += 187_000;
  return { ...openContext({ env, cwd: project, dir }), now: () => clock };
}

/** As `add` does, but the scratch project is renamed between the checks and the stamp. */
function ask(context: Context, input: Ask): string {
  const need: Need = JSON.parse(JSON.stringify(draftNeed(context, input, {}).need).replaceAll(project, SHOWN_PROJECT));
  create(context.store, NEEDS, need.id, firstVersion(context.store, need, { by: 'agent', now: clock }));
  return need.id;
}

function question(kind: Kind, title: string, why: string, note: string, yes: string, no: string): Ask {
  const options = [
    { key: 'y', label: 'Go ahead', consequence: yes },
    { key: 'n', label: 'Do not', consequence: no },
  ];
  return { kind, title, why, options, recommendation: 'y', evidence: { note } };
}

const INDEX: Ask = {
  ...question('schema', 'Index orders by total?', 'The report scans every row.', '', 'Slower writes', 'Slow reports'),
  evidence: { files: [{ path: 'migrations/003-total.sql', content: 'CREATE INDEX by_total ON orders (total);\n' }] },
};
const SPEND = question(
  'spend',
  'Buy a larger CI runner?',
  'Builds run out of memory.',
  '$40 a month.',
  'One more bill',
  'Builds are retried by hand',
);
const QUOTA = question(
  'quota',
  'Ask for a higher geocoding limit?',
  'The address import has stalled.',
  'Hit the limit of 2500 requests a day.',
  'The import ends today',
  'The import takes a week',
);
const FREEZE = question(
  'constraint',
  'Deploy the tax fix in the freeze?',
  'Totals are a cent off.',
  'The release policy forbids deploys this week.',
  'One exception to the freeze',
  'Totals stay wrong until Monday',
);

for (const [path, text] of Object.entries(PROJECT)) {
  mkdirSync(dirname(join(project, path)), { recursive: true });
  writeFileSync(join(project, path), text);
}

const pool = ask(on('desk', 'checkout'), POOL);
ruleOnNeed(on('laptop'), pool, { key: 'y', note: 'Watch the connection count.' });
ackNeed(on('desk', 'checkout'), pool);
const index = ask(on('desk', 'reports'), INDEX);
ruleOnNeed(on('desk'), index, { key: 'y' });
for (const input of LEFT_OPEN) ask(on('desk', 'orders'), input);
const spend = ask(on('laptop', 'builds'), SPEND);
holdNeed(on('laptop'), spend, { note: 'After the budget is set.' });
const quota = ask(on('laptop', 'import'), QUOTA);
withdrawNeed(on('laptop', 'import'), quota);
ask(on('laptop', 'tax'), FREEZE);
clock += 5 * 3_600_000;
takeDueDefaults(on('desk'));

changeSet(on('desk'), { action: 'preset' });
putLine(openBoard(on('desk')), 'goal', 'Ship the new checkout', { about: 'What this week is for', whose: 'user' });
putLine(openBoard(on('desk', 'checkout')), 'progress', '3 of 8 pages', { whose: 'flow' });
for (const task of ['Update the changelog', 'Tag the release']) pushEntry(openBoard(on('desk')), 'todo', task);

rmSync('records', { recursive: true, force: true });
for (const name of ['needs', 'rulings', 'board', 'substates.json']) {
  cpSync(join(dir, name), join('records', name), { recursive: true });
}
writeFileSync('records/store.json', `${JSON.stringify({ format: FORMAT })}\n`);
rmSync(home, { recursive: true });
