import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dialogIdOf } from '../../src/domain/dialogs/content';
import { fingerprint } from '../../src/domain/hash';
import { filesIn, sandbox } from '../support/sandbox';

const WORD = 'Later-Word';
const now = () => new Date().toISOString();
const EDIT = {
  kind: 'edit',
  default: 'y',
  decideBy: '2h',
  evidence: { files: [{ path: 'a.md', old: 'a', new: 'b' }] },
};

function put(box, file, record) {
  box.write(join(box.store, file), JSON.stringify(record));
}

function dueEdit(box) {
  box.configure({ agentsMayRule: ['edit'] });
  box.write('a.md', 'a\n');
  const need = box.add(EDIT);
  box.makeDue(need.id);
  return need;
}

function expectNoConsent(box, id) {
  expect(box.json(['defaults']).taken).toEqual([]);
  expect(box.run(['rule', id, 'y'], { session: 's2' }).status).toBe(3);
  expect(box.run(['apply', id]).status).toBe(3);
  expect(box.json(['show', id]).status).toBe('open');
}

const inNeed = (field) => (box) => {
  const { id } = dueEdit(box);
  box.editRecord(`needs/${id}.yaml`, (need) => Object.assign(need, { [field]: WORD }));
  expectNoConsent(box, id);
  expect(box.ok(['show', id]).stdout).toContain(WORD);
  box.ok(['rule', id, 'y']);
  box.ok(['ack', id], { session: 's1' });
  expect(box.run(['apply', id]).stderr).toContain(WORD);
  box.ok(['hold', id]);
};

const inRuling = (fields) => (box) => {
  const { id, createdAt, digest } = dueEdit(box);
  const name = `${id}-0123456789ab`;
  const ruling = { id: name, need: id, needCreatedAt: createdAt, digest, key: 'y', note: '', hold: false };
  put(box, `rulings/${name}.yaml`, { ...ruling, by: 'person', at: now(), host: 'far', sessionId: '', ...fields });
  expectNoConsent(box, id);
  expect(box.ok(['status']).stdout).toContain(WORD);
  box.ok(['rule', id, 'y']);
  box.ok(['apply', id]);
  box.add();
};

const inSession = (fields, seen) => (box) => {
  const since = now();
  const session = { id: 'x', host: 'far', agent: 'other', state: 'finished', since, cwd: '/', ...fields };
  put(box, `sessions/${fingerprint(['far', 'x'])}.json`, session);
  const sessions = [{ id: 'x', of: since, health: 'alive', ...seen }];
  put(box, `hosts/${fingerprint('far')}.json`, { host: 'far', publishedAt: since, sessions });
  expect(box.json(['status']).sessions).toMatchObject([{ mark: fields.wait ? 'needs-you' : 'unknown' }]);
};

const inDialog = (type, outcome) => (box) => {
  inSession({ state: 'waiting', wait: { type: 'report', since: now(), text: '', options: [] } })(box);
  const dialog = { host: 'far', sessionId: 'x', since: now(), nonce: '', content: { type, tool: 'Bash', cwd: '/' } };
  const id = dialogIdOf(dialog);
  put(box, `dialogs/${id}.json`, { ...dialog, id, outcome: outcome && { at: now(), ...outcome } });
  expect(box.ok(['show', id]).stdout).toContain(WORD);
  expect(box.run(['answer', id, 'allow']).status).toBe(3);
};

const inSubState = (fields) => (box) => {
  put(box, 'substates.json', { states: [{ id: 'a', name: 'A', description: 'The first.', ...fields }] });
  box.ok(['substates', 'edit', 'a', '--name', 'Another']);
};

const inLine = (field) => (box) => {
  box.ok(['board', 'put', 'goal', 'Ship']);
  const file = Object.keys(filesIn(box.store)).find((each) => each.startsWith('board/'));
  box.editRecord(file, (line) => Object.assign(line, { [field]: WORD }));
  expect(box.json(['board', 'held', 'goal']).value).toBe('Ship');
};

const inMark = (box) =>
  put(box, `marks/${fingerprint([WORD, 'far', ''])}.json`, { type: WORD, host: 'far', target: '', state: 'stopped' });

test.each([
  ["a need's kind", inNeed('kind')],
  ["a need's level", inNeed('level')],
  ["a need's impact", inNeed('impact')],
  ['who ruled', inRuling({ by: WORD })],
  ["a remark's type", inRuling({ type: WORD })],
  ["a session's state", inSession({ state: WORD })],
  ['what a turn left', inSession({ after: WORD })],
  ["a wait's type", inSession({ state: 'waiting', wait: { type: WORD, since: now(), text: 'Well?', options: [] } })],
  ['a published health', inSession({ state: null }, { health: WORD })],
  ['a live status', inSession({ state: null }, { live: { status: WORD, since: now(), waitingFor: '' } })],
  ["a dialog's type", inDialog(WORD)],
  ['who ended a dialog', inDialog('permission', { by: WORD })],
  ["a dialog's answer", inDialog('permission', { by: 'inbox', answer: { decision: WORD, note: '' } })],
  ["a mark's type", inMark],
  ["a sub-state's parent", inSubState({ parent: WORD })],
  ["a sub-state's kinds", inSubState({ kinds: [WORD] })],
  ["a line's owner", inLine('whose')],
  ["a line's writer", inLine('by')],
])('an unknown word for %s is shown and kept, and is neither consent nor calm', (_, arrange) => {
  const box = sandbox();
  arrange(box);
  expect(box.json(['status'])).toMatchObject({ allClear: false, unreadable: [] });
  expect(box.ok(['status']).stdout).not.toContain('undefined');
  const far = sandbox({ host: 'third' });
  far.add();
  box.ok(['sync', far.store]);
  expect(far.run(['check', '--json']).stdout).toContain(`\\"${WORD}\\", which this release does not know`);
});
