import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { sandbox } from '../support/sandbox';

/** A machine that goes by the system's host name, which `rename` changes. */
function machine(name, options) {
  const box = sandbox(options);
  delete box.env.NEEDS_HOST;
  box.env.NODE_OPTIONS = `--require ${box.write('host.cjs', "require('os').hostname = () => process.env.TEST_HOST;")}`;
  box.env.TEST_HOST = name;
  return box;
}

test.each([
  ['the network changes its name', (box) => Object.assign(box.env, { TEST_HOST: 'dhcp-7' }), 'mac'],
  ['the config gives it another', (box) => box.configure({ host: 'work' }), 'work'],
])('when %s, its asks and sessions stay its own', (_, change, name) => {
  const box = machine('mac.local');
  const agent = agentIn(box);
  agent.send(e.prompt());
  box.write('pool.ts', 'size = 10\n');
  const { id } = box.add({ kind: 'edit', evidence: { files: [{ path: 'pool.ts', old: '10', new: '20' }] } });
  box.ok(['tick']);
  box.ok(['board', 'push', 'todo', 'Ship', '--pop-on', 'mac']);
  change(box);
  expect(box.json(['board', 'pop', 'todo']).entry).toBe('Ship');
  box.ok(['rule', id, 'y']);
  expect(agent.send(e.after())).toContain('chose y');
  box.ok(['apply', id], { session: 's1' });
  expect(box.read('pool.ts')).toBe('size = 20\n');
  expect(box.json(['status'])).toMatchObject({ allClear: true, sessions: [{ id: 's1', host: name }] });
});

test("doctor warns of two machines with one name, and renaming one leaves the other's asks", async () => {
  const [first, second] = [machine('mac'), machine('mac')];
  const warnings = (box) => box.run(['doctor', '--json']).json.checks.filter(({ name }) => name === 'host');
  for (const box of [first, second]) {
    mkdirSync(box.store);
    box.ok(['tick']);
  }
  const agent = agentIn(second, 'theirs');
  agent.send(e.prompt());
  const { id } = second.add({}, { session: 'theirs' });
  expect(warnings(first)).toEqual([]);
  first.ok(['sync', second.store]);
  for (const box of [first, second]) expect(warnings(box)).toMatchObject([{ status: 'warning' }]);
  // On another machine, its process could not be seen.
  await agent.process.kill();
  first.configure({ host: 'work' });
  expect(first.json(['show', id]).pane.host).toBe('mac');
  expect(warnings(first)).toEqual([]);
});
