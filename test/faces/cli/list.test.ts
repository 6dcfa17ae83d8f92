import { expect, test } from 'vitest';
import YAML from 'yaml';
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
