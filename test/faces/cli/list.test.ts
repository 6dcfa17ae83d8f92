import { expect, test } from 'vitest';
import YAML from 'yaml';
import { addNeed } from '../../../src/app/needs/add';
import { replica } from '../../support/replica';
import { anAsk, sandbox } from '../../support/sandbox';

import { OPTIONAL } from './asks';

test('blocking comes first, then impact; filters narrow it', () => {
  const box = sandbox();
  const optional = box.add(OPTIONAL).id;
  const low = box.add({ title: 'Low?' }, { session: 's2' }).id;
  const high = box.add({ title: 'High?', kind: 'irreversible' }).id;
  const ids = (...args) => box.json(['list', ...args], { session: 's2' }).needs.map(({ id }) => id);
  expect(ids()).toEqual([high, low, optional]);
  expect([
    ids('--mine'),
    ids('--level', 'optional'),
    ids('--kind', 'irreversible'),
    ids('--search', 'low?'),
    ids('--host', 'other'),
  ]).toEqual([[low], [optional], [high], [low], []]);
});

test('an unreadable record is named and hides no other', () => {
  const box = sandbox();
  box.add();
  box.write(`${box.store}/needs/260101-0000-aaaa.yaml`, 'a: [');
  const { json, stderr } = box.ok(['list', '--json']);
  expect(json.needs).toHaveLength(1);
  expect(json.needs[0]).not.toHaveProperty('evidence');
  expect(json.unreadable[0].file).toContain('aaaa');
  expect(stderr).toContain('aaaa');
});

test("another tool's record is valid, and ruled where it was seen", () => {
  const box = sandbox();
  const id = '260101-0900-abcd';
  box.write(
    `${box.store}/needs/${id}.yaml`,
    YAML.stringify(
      anAsk({
        id,
        createdAt: '2026-01-01T00:00:00Z',
        pane: { host: 'h', paneId: '%1', loc: '1:2', sessionId: '', cwd: '/p', stampedAt: '' },
        level: 'optional',
        reversible: true,
        impact: 'low',
        default: 'y',
        decideBy: '2026-01-02T00:00:00Z',
        evidence: { files: [], note: 'Read it' },
        seenAt: '2026-01-01T01:00:00Z',
        withdrawnAt: '',
      }),
    ),
  );
  expect(box.ok(['check']).stdout).toContain('No defects');
  expect(box.json(['defaults']).taken).toEqual([]);
  expect(box.json(['show', 'abcd'])).toMatchObject({ status: 'ruled', ruling: null });
});

/** Files each ask a minute after the last, so that age and id differ. */
function addInTurn(box, asks) {
  const start = Date.now();
  return asks.map((ask, n) => {
    const { agent } = replica(box, box.host, () => start + n * 60_000, box.store);
    return addNeed(agent, anAsk({ title: `Ask ${n}?`, ...ask })).view.id;
  });
}

test('then the nearer deadline, then the older; --all puts closed needs last', () => {
  const box = sandbox();
  const due = (decideBy) => ({ ...OPTIONAL, decideBy });
  const asks = [{}, {}, due('2099-02-01'), due('2099-01-01'), due('2099-02-01'), {}, {}];
  const [ruled, withdrawn, later, sooner, laterAndYounger, older, younger] = addInTurn(box, asks);
  box.ok(['rule', ruled, 'y']);
  box.ok(['withdraw', withdrawn]);
  const open = [older, younger, sooner, later, laterAndYounger];
  const ids = (...flags) => box.ok(['list', ...flags]).stdout.match(/\d{6}-\d{4}-[0-9a-f]{4}/g);
  expect([ids(), ids('--all'), ids('--unseen')]).toEqual([open, [...open, ruled, withdrawn], [ruled]]);
});

test('a part of an id that fits two needs names both, and rules on neither', () => {
  const box = sandbox();
  const ids = addInTurn(box, [{}, {}]);
  const { status, json } = box.run(['rule', ids[0][0], 'y', '--json']);
  expect([status, json.error.code]).toEqual([4, 'ambiguous']);
  for (const id of ids) expect(json.error.message).toContain(id);
  expect(box.json(['list']).needs).toHaveLength(2);
  expect(box.json(['show', ids[1].slice(0, 11)]).id).toBe(ids[1]);
});
