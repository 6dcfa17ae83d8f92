import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addNeed } from '../../src/app/needs/add';
import { holdNeed, ruleOnNeed } from '../../src/app/needs/rule';
import { generate } from '../bench/generate';
import { recordsIn } from '../support/records';
import { replica } from '../support/replica';
import { anAsk, filesIn, sandbox } from '../support/sandbox';

const DAMAGES = [
  (bytes) => Buffer.from(bytes.toString('latin1').replace(/\.yaml|cursor/, 'XXXXX'), 'latin1'),
  (bytes) => bytes.map((byte, at) => (at === bytes.length >> 2 ? byte ^ 1 : byte)),
  (bytes) => bytes.subarray(0, bytes.length >> 1),
  (bytes) => Buffer.alloc(bytes.length),
];

test('in a store of over 1,000 needs, no damaged or outdated cache changes an answer or a sync', () => {
  const box = sandbox();
  const { person, agent } = replica(box, box.host, Date.now, box.store);
  const open = generate(person, 1010, 5);
  const peer = join(box.home, 'peer');
  const cache = join(box.home, '.cache/needs/stores');
  cpSync(box.store, peer, { recursive: true });
  const commands = [
    ['status', '--short'],
    ['status', '--json'],
    ['show', open[0].slice(0, -3), '--json'],
  ];
  const answers = () => commands.map((args) => box.ok(args).stdout);
  box.ok(['sync', peer]);
  const right = answers();
  cpSync(cache, `${cache}.old`, { recursive: true });

  for (const [round, damage] of DAMAGES.entries()) {
    for (const file of Object.keys(filesIn(cache)))
      writeFileSync(join(cache, file), damage(readFileSync(join(cache, file))));
    // The first to come upon the damage mends it, so they take turns.
    if (round % 2 === 1) box.ok(['sync', peer]);
    expect(answers()).toEqual(right);
  }

  ruleOnNeed(person, open[0], { key: 'n' });
  holdNeed(person, readdirSync(join(box.store, 'needs'))[0].slice(0, -'.yaml'.length));
  addNeed(agent, anAsk());
  const changed = answers();
  expect(changed[0]).toBe('6 need you\n');
  // As a backup of the home folder would bring back.
  rmSync(cache, { recursive: true });
  cpSync(`${cache}.old`, cache, { recursive: true });
  expect(answers()).toEqual(changed);

  for (const file of Object.keys(filesIn(cache))) {
    rmSync(join(cache, file));
    mkdirSync(join(cache, file));
  }
  box.ok(['sync', peer]);
  expect(recordsIn(peer)).toEqual(recordsIn(box.store));
  expect(box.ok(commands[0])).toMatchObject({ stdout: changed[0], stderr: '' });
});
