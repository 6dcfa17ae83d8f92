import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { parseDeadline } from '../../../src/domain/needs/deadline';
import { tally } from '../../support/tally';

const NOW = Date.parse('2026-01-04T16:00Z');
const at = (iso) => ({ at: Date.parse(iso) });

afterEach(() => vi.unstubAllEnvs());

describe.each(['UTC', 'America/New_York', 'Australia/Sydney'])('on a host in %s', (host) => {
  test.each([
    ['90m', undefined, '2026-01-04T17:30Z'],
    ['in 2 hours', undefined, '2026-01-04T18:00Z'],
    ['2027-01-05T09:00:00.250+05:30', 'Asia/Tokyo', '2027-01-05T03:30:00.250Z'],
    ['2027-01-05T09:00Z', undefined, '2027-01-05T09:00Z'],
    ['2027-01-05 09:00', 'Asia/Tokyo', '2027-01-05T00:00Z'],
    ['2027-01-05T09:00', '-03:30', '2027-01-05T12:30Z'],
    ['2027-01-05', 'Asia/Tokyo', '2027-01-05T14:59:59Z'],
    ['Tomorrow 09:00', 'Asia/Tokyo', '2026-01-06T00:00Z'],
    ['tomorrow at 5pm', 'UTC', '2026-01-05T17:00Z'],
    ['today 17:00', 'UTC', '2026-01-04T17:00Z'],
    ['17:00', 'UTC', '2026-01-04T17:00Z'],
    ['9:00', 'UTC', '2026-01-05T09:00Z'],
    ['2026-03-08 02:30', 'Asia/Tokyo', '2026-03-07T17:30Z'],
    ['2026-03-08 02:30', 'America/New_York', '2026-03-08T07:30Z'],
    ['2026-03-08 03:00', 'America/New_York', '2026-03-08T07:00Z'],
    ['2026-11-01 01:30', 'America/New_York', '2026-11-01T05:30Z'],
    ['2026-11-01 02:00', 'America/New_York', '2026-11-01T07:00Z'],
  ])('%s in %s', (text, zone, iso) => {
    vi.stubEnv('TZ', host);
    expect(parseDeadline(text, NOW, zone)).toEqual(at(iso));
  });
});

test('uses the local zone when none is named', () => {
  vi.stubEnv('TZ', 'Asia/Kolkata');
  expect(parseDeadline('2027-01-05 09:00', NOW)).toEqual(at('2027-01-05T03:30Z'));
});

test.each([
  ['', undefined, 'not a deadline'],
  ['90', undefined, 'not a deadline'],
  ['soon', undefined, 'not a deadline'],
  ['2027-02-29', undefined, 'a date that does not exist'],
  ['2027-01-05 25:00', undefined, 'a time that does not exist'],
  ['2027-01-05T09:00+99:00', undefined, 'an offset that does not exist'],
  ['01/02/2027', undefined, 'ambiguous'],
  ['2h', 'Mars/Olympus', 'not a known time zone'],
  ['2027-07-05 09:00', 'BST', 'could mean several'],
  ['2027-07-05 09:00', 'ist', 'could mean several'],
  ['99999999999999d', undefined, 'years away'],
  ['9999-12-31', 'Asia/Tokyo', 'years away'],
])('%j in %s is a problem', (text, zone, problem) => {
  expect(parseDeadline(text, NOW, zone)).toEqual({
    problem: expect.stringContaining(problem),
    mend: expect.any(String),
  });
});

test('any text gives a real time or a problem', () => {
  const piece = fc.constantFrom(
    '2027-01-05',
    '0000-00-00',
    'today',
    ' ',
    'T',
    '09:00',
    '9',
    'pm',
    'h',
    'Z',
    '+09',
    ':',
    '.',
  );
  // Few jumbles are a time, so half of the texts are a day, a time and a zone, of which any may be wrong.
  const inOrder = fc.tuple(
    fc.constantFrom('2027-01-05', '2027-03-28', '2027-02-30', 'today', 'tomorrow', ''),
    fc.constantFrom(' ', 'T'),
    fc.constantFrom('09:00', '02:30', '23:59', '24:61', '9pm'),
    fc.constantFrom('', '', 'Z', '+09:00'),
  );
  const cases = tally();
  const check = fc.property(fc.oneof(fc.array(piece, { maxLength: 5 }), inOrder), (pieces) => {
    const result = parseDeadline(pieces.join(''), NOW, 'Europe/Berlin');
    cases.count('at' in result ? 'accepted' : 'refused');
    return 'at' in result ? Number.isSafeInteger(result.at) : result.mend !== '';
  });
  fc.assert(check, { seed: 1, numRuns: 2000 });
  cases.expectAtLeast({ accepted: 200, refused: 500 });
});
