// A program written against a release keeps working in every later one. A later build may offer more, but never less.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox';
import { RELEASE, RELEASE_1_1 } from './frozen-store';
import { surveyAdditions } from './since-1.0/survey';
import { lacking } from './surface-list';
import { releasedSurface, surfaceOf } from './survey';

function assertKept(released, found) {
  expect(lacking(released, found), 'BREAK: these were released, and the program no longer has them').toEqual([]);
}

test('the built program has all of the released surface', { timeout: 300_000 }, async () => {
  // PIN=FOLDER writes the surface and a store there, for a new release.
  const pinAt = process.env.PIN;
  const surface = await surfaceOf(ROOT);
  await surveyAdditions(surface, (store) => pinAt && cpSync(store, join(pinAt, 'store'), { recursive: true }));
  if (pinAt) writeFileSync(join(pinAt, 'surface.json'), JSON.stringify(surface.sections));
  for (const release of [RELEASE, RELEASE_1_1]) assertKept(releasedSurface(release), surface.sections);
});

test('a name that is gone is a break, and a new one is not', () => {
  const without = releasedSurface();
  without.commands['needs list'] = without.commands['needs list'].filter((name) => name !== '--mine');
  expect(lacking(releasedSurface(), without)).toEqual(['commands > needs list > --mine']);
  expect(() => assertKept(releasedSurface(), without)).toThrow('BREAK');
  expect(() => assertKept(without, releasedSurface())).not.toThrow();
});
