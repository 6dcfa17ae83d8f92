import { expect, test } from 'vitest';
import { anAsk, sandbox } from '../support/sandbox';

const OPTIONAL = { default: 'y', decideBy: '2h' };

test('a price in an option alone makes a spend', () => {
  const options = [{ key: 'y', label: 'Buy it for $4,000', consequence: 'We own it' }, anAsk().options[1]];
  expect(sandbox().add({ options })).toMatchObject({ kind: 'spend', reversible: false });
});

test.each(['Run DROP TABLE orders in production?', 'Buy it for $4,000?'])('a stored %j takes no default', (title) => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  box.editRecord(`needs/${id}.yaml`, (need) => {
    need.title = title;
  });
  box.makeDue(id);
  expect(box.json(['defaults'])).toMatchObject({ taken: [], left: [{ reason: expect.stringContaining('the title') }] });
});

test('a drop far below the head of its down step is a schema, when filed and when read back', () => {
  const box = sandbox();
  const path = 'db/migrate/1_x.rb';
  box.write(path, `def down\n${'  say 1\n'.repeat(10)}  say 2\nend\n`);
  const files = [{ path, old: 'say 2', new: 'drop_table :orders' }];
  expect(box.add({ kind: 'edit', evidence: { files }, ...OPTIONAL, default: 'n' })).toMatchObject({ kind: 'schema' });
  expect(box.run(['check']).status).toBe(0);
});

test.each(['views/menu.tag', 'views/feed.rss.builder', 'tool.1'])('an ordinary edit of %s may be a default', (path) => {
  const box = sandbox();
  box.write(path, 'a\n');
  const files = [{ path, old: 'a', new: 'b' }];
  expect(box.add({ kind: 'edit', evidence: { files }, ...OPTIONAL })).toMatchObject({ kind: 'edit', impact: 'low' });
});
