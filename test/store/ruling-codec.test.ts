import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rulingSchema } from '../../schemas/ruling';
import { claimsPerson, isOutcome, isRemark } from '../../src/domain/rulings/ruling';
import { decodeRecord, encodeRecord } from '../../src/store/codec/records';
import { decodeRuling, encodeRuling, hasOwnId } from '../../src/store/codec/ruling';

const RUNS = { seed: 20270105, numRuns: 300 };

const maybe = (value) => fc.option(value, { nil: undefined });
const text = fc.string({ unit: 'grapheme', maxLength: 20 });
const word = fc.stringMatching(/^[a-z0-9]{1,12}$/);
const time = fc.nat(2 ** 30).map((seconds) => new Date(1.7e12 + seconds * 1000).toISOString());
const hunks = fc.uniqueArray(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
const files = fc.array(fc.record({ path: word.map((name) => `/p/${name}`), hunks: maybe(hunks) }), {
  minLength: 1,
  maxLength: 3,
});
const warningMs = maybe(fc.nat(3_600_000));
const kind = (name, fields = {}) => fc.record({ kind: fc.constant(name), ...fields });

const act = fc.oneof(
  kind('answer', { key: fc.oneof(word, fc.constant('')), unreached: maybe(fc.array(word, { maxLength: 2 })) }),
  kind('part', { key: word, only: files, left: files }),
  kind('hold'),
  kind('release', { warningMs }),
  kind('withdrawal'),
  kind('comment'),
  kind('snooze', { until: maybe(time), warningMs }),
);
const common = fc.record({
  need: fc.constant('270105-0900-1a2b'),
  needCreatedAt: time,
  digest: word,
  note: text,
  by: fc.constantFrom('person', 'agent', 'default'),
  at: time,
  host: word,
  sessionId: text,
  inSight: maybe(fc.array(word, { maxLength: 3 })),
  ask: maybe(fc.record({ title: text, paths: fc.array(word, { maxLength: 2 }), applyOn: word, host: word, cwd: word })),
});
const ruling = fc.tuple(common, act).map(([fields, own]) => ({ ...fields, ...own }));

const bytesOf = (record) => Buffer.from(encodeRecord(record, rulingSchema, '.yaml'));
const read = (bytes) => decodeRecord(bytes, rulingSchema, '.yaml');

test('every kind of ruling comes back from its file with its own fields and no others, and encodes to the same bytes', () => {
  fc.assert(
    fc.property(ruling, (given) => {
      const record = encodeRuling(given);
      const bytes = bytesOf(record);
      const decoded = decodeRuling(read(bytes));
      expect(decoded).toEqual({ ...given, id: record.id });
      expect(bytesOf(encodeRuling(decoded))).toEqual(bytes);
    }),
    RUNS,
  );
});

test('the id shows an edit, and the loss of the proof', () => {
  fc.assert(
    fc.property(ruling, (given) => {
      const record = { ...encodeRuling(given), proof: { host: given.host, at: given.at, signature: 'x' } };
      expect(hasOwnId(record)).toBe(true);
      expect(hasOwnId({ ...record, note: `${record.note}!` })).toBe(false);
      expect(hasOwnId({ ...record, proof: undefined })).toBe(given.ask === undefined);
    }),
    RUNS,
  );
});

test.each(['ce294c5', '1.1.0'])('the rulings that release %s stored encode to the same records and ids', (release) => {
  const folder = new URL(`../release/${release}/store/rulings/`, import.meta.url);
  const records = readdirSync(folder).map((name) => read(readFileSync(new URL(name, folder))));
  expect(records.length).toBeGreaterThan(3);
  for (const record of records) expect(encodeRuling(decodeRuling(record))).toEqual(record);
});

test("whatever fields are mixed in a record, only a plain answer or an agent's comment goes without proof", () => {
  const extras = fc.record(
    {
      hold: fc.boolean(),
      withdraws: fc.constant(true),
      releases: fc.constant(true),
      partOf: word,
      only: files,
      type: fc.constantFrom('comment', 'snooze'),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(ruling, extras, (given, added) => {
      const record = { ...encodeRuling(given), ...added };
      const decoded = decodeRuling(record);
      if (claimsPerson(decoded)) return;
      expect(record.by).not.toBe('person');
      if (record.type) expect(decoded).toMatchObject({ kind: 'comment', by: 'agent' });
      else expect([record.hold, record.withdraws, record.releases, record.only].filter(Boolean)).toEqual([]);
    }),
    RUNS,
  );
});

test("a later release's kind decides nothing, needs proof, and is marked as not understood", () => {
  fc.assert(
    fc.property(ruling, (given) => {
      const decoded = decodeRuling(read(bytesOf({ ...encodeRuling(given), type: 'veto' })));
      expect(decoded).toMatchObject({ kind: 'unknown', name: 'veto', notUnderstood: expect.stringContaining('veto') });
      expect([isOutcome(decoded), isRemark(decoded), claimsPerson(decoded)]).toEqual([false, true, true]);
      expect(decodeRuling({ ...encodeRuling(given), by: 'team' }).notUnderstood).toContain('team');
    }),
    RUNS,
  );
});
