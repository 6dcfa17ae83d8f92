import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import YAML from 'yaml';
import { createFile, replaceFile, withLock } from '../../src/store/files/write';
import { storeAt } from '../../src/store/store';
import { filesIn, sandbox } from '../support/sandbox';

const titles = (box) => box.json(['list']).needs.map((need) => need.title);
const storeOf = (box) => storeAt(box.store, box.host, join(box.home, 'cache'), true);

describe('stamps', () => {
  test('a write counts up, and is later than the last even on a slow clock', () => {
    const box = sandbox();
    const { id } = box.add();
    box.editRecord(`needs/${id}.yaml`, (need) => {
      need.stamp.at = '2099-01-01T00:00:00.000Z';
    });
    expect(box.json(['withdraw', id])).toMatchObject({
      revision: 2,
      stamp: { at: '2099-01-01T00:00:00.001Z', host: 'desk', by: 'person' },
    });
  });

  test('an unknown key outlasts our writes', () => {
    const box = sandbox();
    const { id } = box.add();
    box.editRecord(`needs/${id}.yaml`, (need) => {
      need.ticket = { number: 7, tags: ['no'] };
      need.pane.tty = '/dev/pts/3';
    });
    box.ok(['withdraw', id]);
    const stored = YAML.parse(box.read(join(box.store, `needs/${id}.yaml`)));
    expect(stored).toMatchObject({ ticket: { number: 7, tags: ['no'] }, pane: { tty: '/dev/pts/3' } });
  });
});

describe('writes', () => {
  test('creating never replaces a file', () => {
    const box = sandbox();
    expect([createFile(storeOf(box), 'needs/a', 'first'), createFile(storeOf(box), 'needs/a', 'second')]).toEqual([
      true,
      false,
    ]);
    expect(filesIn(box.store)).toEqual({ 'needs/a': 'first', 'store.json': '{"format": 1}\n' });
  });

  test('a writer whose lock was broken is told, and writes nothing', () => {
    const box = sandbox();
    withLock(storeOf(box), 'needs', (locked) => {
      fs.rmSync(locked.locks[0]);
      expect(() => replaceFile(locked, 'needs/a', 'late')).toThrow('another process took its lock');
    });
    expect(Object.keys(filesIn(box.store))).toEqual(['store.json']);
  });

  test.each([
    ['left by a killed process', (lock) => [`${lock}/1-abc`, '']],
    ['that is an empty file', (lock) => [lock, '']],
  ])('a lock %s does not stop a write, nor any reader', (_, leftover) => {
    const box = sandbox();
    const { id } = box.add();
    box.write(...leftover(join(box.store, 'locks/needs')));
    expect(titles(box)).toHaveLength(1);
    expect(box.json(['rule', id, 'y']).status).toBe('ruled');
    expect(fs.readdirSync(join(box.store, 'locks'))).toEqual([]);
  });

  test('a newer format is refused, and never written to', () => {
    const box = sandbox();
    const { id } = box.add();
    box.write(join(box.store, 'store.json'), '{"format": 2}');
    const before = filesIn(box.store);
    for (const args of [['list'], ['rule', id, 'y'], ['defaults']]) {
      expect(box.run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining('format 2') });
    }
    expect(filesIn(box.store)).toEqual(before);
  });
});

describe('links', () => {
  test('a linked record is named as unreadable, and not read', () => {
    const box = sandbox();
    const { id } = box.add();
    const file = join(box.store, `needs/${id}.yaml`);
    fs.renameSync(file, join(box.home, 'outside.yaml'));
    fs.symlinkSync(join(box.home, 'outside.yaml'), file);
    expect(box.json(['list'])).toEqual({
      needs: [],
      blindSpots: [expect.objectContaining({ cause: 'unreadable' })],
      unreadable: [{ file: `needs/${id}.yaml`, problem: expect.stringContaining('link') }],
    });
  });

  test('nothing is written through a linked folder', () => {
    const box = sandbox();
    const { id } = box.add();
    fs.symlinkSync(box.project, join(box.store, 'rulings'));
    expect(box.run(['rule', id, 'y'])).toMatchObject({ status: 1, stderr: expect.stringContaining('link') });
    expect(filesIn(box.project)).toEqual({});
  });
});

describe('the index', () => {
  test('an edit by hand of the same size and time shows in the next list', () => {
    const box = sandbox();
    const file = join(box.store, `needs/${box.add({ title: 'Before?' }).id}.yaml`);
    fs.utimesSync(file, 1000, 1000);
    expect([titles(box), titles(box)]).toEqual([['Before?'], ['Before?']]);
    box.write(file, box.read(file).replace('Before?', 'Behind?'));
    fs.utimesSync(file, 1000, 1000);
    expect(titles(box)).toEqual(['Behind?']);
  });

  test('a closed need comes back with a new ruling at once, and with an edit in place after check', () => {
    const box = sandbox();
    const [held, edited] = ['Held?', 'Edited?'].map((title) => box.add({ title }).id);
    for (const id of [held, edited]) {
      box.ok(['rule', id, 'y']);
      box.ok(['ack', id], { session: 's1' });
    }
    expect(titles(box)).toEqual([]);
    box.ok(['hold', held]);
    expect(titles(box)).toEqual(['Held?']);
    box.editRecord(`needs/${edited}.yaml`, (need) => {
      need.options[0].label = 'Something else';
    });
    box.ok(['check']);
    expect(titles(box)).toEqual(['Held?', 'Edited?']);
  });

  test('the answer is the same with a cache that is missing, damaged or unwritable', () => {
    const box = sandbox({ ownCodeCache: true });
    box.add({ title: 'AAAA?' });
    const answer = box.ok(['list', '--json']).stdout;
    const cache = join(box.home, '.cache');
    const damages = [
      (bytes) => Buffer.from(bytes.toString('latin1').replace('AAAA', 'BBBB'), 'latin1'),
      (bytes) => bytes.map((byte, at) => (at > 100 && at % 97 === 0 ? byte ^ 0xff : byte)),
      (bytes) => bytes.subarray(0, bytes.length >> 1),
      () => '',
    ];
    for (const damage of damages) {
      for (const file of Object.keys(filesIn(cache)))
        box.write(join(cache, file), damage(fs.readFileSync(join(cache, file))));
      expect(box.ok(['list', '--json']).stdout).toBe(answer);
    }
    fs.rmSync(cache, { recursive: true });
    box.write(cache, 'a file, where a folder should be');
    expect(box.ok(['list', '--json'])).toMatchObject({ stdout: answer, stderr: '' });
  });

  test('a file that only looks like a record is named, and a temporary one is ignored', () => {
    const box = sandbox();
    const { id } = box.add();
    const names = ['notes.yaml', '.261225-0900-aaaa.yaml.icloud', `.syncthing.${id}.yaml.tmp`, `.${id}.yaml.Xy12Zq`];
    for (const name of names) box.write(join(box.store, 'needs', name), 'half a rec');
    const { needs, unreadable } = box.json(['list']);
    expect(needs).toHaveLength(1);
    expect(unreadable.map(({ file }) => file)).toEqual(['needs/.261225-0900-aaaa.yaml.icloud', 'needs/notes.yaml']);
  });
});
