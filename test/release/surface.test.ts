// A program written against a release keeps working in every later one. test/fixtures/surface.json lists what it may
// rely on, and may only grow.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox';
import { joinedText, lacking, Surface } from './surface-list';
import { surveyCli } from './survey-cli';
import { surveyLibrary, surveyMcp, surveyRoutes } from './survey-faces';

const LIST = join(ROOT, 'test/fixtures/surface.json');
const promised = () => JSON.parse(readFileSync(LIST, 'utf8'));

function assertSame(listed, found) {
  expect(lacking(listed, found), 'BREAK: these were promised, and the program no longer has them').toEqual([]);
  expect(
    lacking(found, listed),
    'These are new. To promise them for good, run `ADD_TO_SURFACE=1 npm test -- surface` and commit test/fixtures/surface.json',
  ).toEqual([]);
}

test('the built program has the promised surface, and no more', { timeout: 300_000 }, async () => {
  const surface = new Surface();
  for (const survey of [surveyCli, surveyRoutes, surveyMcp, surveyLibrary]) await survey(surface);
  if (process.env.ADD_TO_SURFACE) writeFileSync(LIST, joinedText(promised(), surface.sections));
  assertSame(promised(), surface.sections);
});

test('a name that is gone is a break, even after adding; a new one says how to add it', () => {
  const without = promised();
  without.commands['needs list'] = without.commands['needs list'].filter((name) => name !== '--mine');
  expect(lacking(promised(), without)).toEqual(['commands > needs list > --mine']);
  expect(() => assertSame(promised(), without)).toThrow('BREAK');
  expect(() => assertSame(JSON.parse(joinedText(promised(), without)), without)).toThrow('BREAK');
  expect(() => assertSame(without, promised())).toThrow('ADD_TO_SURFACE');
});
