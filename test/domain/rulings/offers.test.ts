import { expect, test } from 'vitest';
import { KINDS } from '../../../schemas/names';
import { DONE_OPTION, needsConfirmation, offeredOptions, personMayRule } from '../../../src/domain/rulings/offers';

test('only a ruling that spends money or cannot be undone is confirmed', () => {
  expect(KINDS.filter((kind) => needsConfirmation({ kind }))).toEqual(['spend', 'irreversible']);
});

test('a credential need offers "done" once, and no other kind does', () => {
  const own = { key: 'Done', label: 'Logged in', consequence: 'The push goes on' };
  expect(KINDS.filter((kind) => offeredOptions({ kind, options: [] }).includes(DONE_OPTION))).toEqual(['credential']);
  expect(offeredOptions({ kind: 'credential', options: [own] })).toEqual([own]);
});

test('the person may rule on an open need, and over a default', () => {
  expect((['open', 'ruled', 'defaulted', 'withdrawn'] as const).filter(personMayRule)).toEqual(['open', 'defaulted']);
});
