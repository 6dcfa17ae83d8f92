import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notePeer } from '../../../src/app/sync/peer-gaps';
import { sectionsOf } from '../../../src/domain/inbox/sections';
import { blindSpot, CAUSES } from '../../../src/domain/sessions/causes';
import { rollUp } from '../../../src/domain/sessions/roll-up';
import { headlineOf } from '../../../src/domain/words/headline';
import { emptyLines } from '../../../src/faces/terminal/blind-spot-lines';
import { coloursFor } from '../../../src/faces/terminal/layout';
import { contextOf } from '../../faces/hook/agent';
import { mcpIn } from '../../support/mcp';
import { ROOT, sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const EMPTY = { rows: [], sessions: [], hosts: [], overrides: [], states: [], board: [], unreadable: [] };

test.each(Object.entries(CAUSES))('%s is named by each face, and in the manual', (cause, { name, counted, mend }) => {
  const status = rollUp({ here: 'desk', probed: new Map(), ...EMPTY, blindSpots: [blindSpot(cause, 'Why.')] }, 0);
  const words = counted ? `1 ${counted.join(' ')}` : `we cannot see all: ${name}`;
  expect(headlineOf(status)).toBe(`No asks, but ${words}.`);
  const display = { colours: coloursFor(false, {}), width: 80, now: 0 };
  expect(emptyLines(status, 'Calm.', display)).toEqual([`Nothing to show, but ${words}.`, 'Why.', `  ${mend}`]);
  // The terminal inbox and the page draw these, whatever is searched for. They show a reply that is in doubt itself.
  const sections = sectionsOf(status, { search: 'nothing like it', project: 'shop' });
  const shown = sections.find(({ type }) => type === 'blind-spots').subjects.map(({ notice }) => notice.title);
  expect(shown).toEqual(mend.startsWith('needs reply') ? [] : [name]);
  expect(fs.readFileSync(join(ROOT, 'docs/status.md'), 'utf8')).toContain(`\`${cause}\``);
});

test('an empty list names a peer that is out of reach, with any filter, and a list with rows does not look', () => {
  const box = sandbox();
  box.ok(['board', 'put', 'note', 'hello']);
  expect(box.ok(['list']).stdout).toBe('No open needs.\n');
  expect(box.json(['list']).blindSpots).toEqual([]);
  box.configure({ peers: [join(box.home, 'unmounted')] });
  box.run(['sync']);
  const { blindSpots } = box.json(['status']);
  expect(blindSpots).toMatchObject([{ cause: 'peer-unreachable' }]);
  for (const args of [['list'], ['list', '--all', '--search', 'x'], ['list', '--mine'], ['history']]) {
    expect(box.ok(args).stdout).toMatch(
      /^Nothing to show, but 1 peer out of reach\.\n.*unmounted.*\n {2}needs sync\n$/s,
    );
    expect(box.json(args).blindSpots).toEqual(blindSpots);
  }
  box.add();
  expect(box.json(['list'])).not.toHaveProperty('blindSpots');
  expect(box.json(['list', '--project', 'other']).blindSpots).toEqual(blindSpots);
});

test('the routes, MCP and the library give the blind spots of an empty list', async () => {
  const box = sandbox();
  box.ok(['board', 'put', 'note', 'hello']);
  box.configure({ peers: [join(box.home, 'unmounted')] });
  const [server, mcp] = [await serveIn(box), await mcpIn(box, { session: 's1' })];
  const script = `console.log(JSON.stringify(require(${JSON.stringify(join(ROOT, 'dist/index.js'))}).openStore().needs.list()))`;
  const lists = [
    (await server.call('/v1/needs')).json,
    (await server.call('/v1/history')).json,
    await mcp.ok('needs_list', {}),
    await mcp.ok('needs_history', {}),
    JSON.parse(execFileSync(process.execPath, ['-e', script], { ...box.optionsFor({}), encoding: 'utf8' })),
  ];
  for (const list of lists) expect(list.blindSpots).toMatchObject([{ cause: expect.stringMatching(/^peer-/) }]);
});

test.each([
  'git+https://me:hunter2@example.invalid/needs.git',
  'git+https://me:p@ss:hunter2@example.invalid/needs.git',
  'git+https://hunter2-a-token-in-place-of-the-user@example.invalid/needs.git',
  'git+ssh://me:hunter2@example.invalid/needs.git',
])('no blind spot shows the password of %s', (peer) => {
  const box = sandbox();
  box.ok(['board', 'put', 'note', 'hello']);
  box.configure({ peers: [peer] });
  const unreadable = [{ file: 'needs/a.yaml', problem: 'is damaged' }];
  const failure = `The remote ${peer} failed: unable to access '${peer.slice(4)}'`;
  for (const outcome of [undefined, { unreadable }, { failure }]) {
    if (outcome) notePeer(contextOf(box, -3_600_000), peer, outcome);
    const shown = box.ok(['status', '--json']).stdout;
    expect(shown).toContain('example.invalid');
    expect(shown).not.toContain('hunter2');
  }
});
