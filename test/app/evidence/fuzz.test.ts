import fc from 'fast-check';
import { expect, it } from 'vitest';
import { evidenceStateOf } from '../../../src/app/evidence/apply';
import { diffLines } from '../../../src/domain/evidence/stored';
import { tally } from '../../support/tally';
import { project } from './project';

const HEADERS = [
  'diff --git a/f b/f',
  'diff --git "a/\\',
  '--- a/f',
  '+++ b/f',
  '--- /dev/null',
  '+++ /dev/null',
  '```',
];
const EXTENDED = ['rename from f', 'rename to g', 'new mode 100755', 'deleted file mode 100644', 'GIT binary patch'];
const HUNKS = ['@@', '@@ -1 +1 @@', '@@ -0,0 +1 @@', '@@ -3,0 +4 @@', '@@ -99999999999999999999,9999999999 +1,0 @@'];
const ROWS = [' a', ' b', ' c', '-a', '-b', '-c', '+a', '+x', '+x\r', '+', '', '\\ No newline at end of file', '-- '];

it('never throws on a jumble of diff lines', () => {
  const folder = project({ f: 'a\nb\nc' });
  const line = fc.oneof(fc.constantFrom(...HEADERS, ...EXTENDED, ...HUNKS, ...ROWS), fc.string({ unit: 'binary' }));
  // A pure jumble is nearly always refused, so half of them follow the start of a sound diff.
  const start = fc.constantFrom([], ['--- a/f', '+++ b/f', '@@', '-a', '+x']);
  const cases = tally();
  const property = fc.property(start, fc.array(line, { maxLength: 12 }), (first, lines) => {
    const diff = [...first, ...lines].join('\n');
    const { files, problems } = folder.gather(diff);
    cases.count(problems.length > 0 ? 'refused' : 'accepted');
    expect(files.length + problems.length).toBeGreaterThan(0);
    expect(diffLines(diff).length).toBeLessThanOrEqual(diff.split('\n').length);
    expect(evidenceStateOf([{ path: folder.path('f'), diff }])).not.toBe('none');
  });
  fc.assert(property, { seed: 11, numRuns: 6000 });
  cases.expectAtLeast({ accepted: 200, refused: 2000 });
});

it('stores only diffs that give the recorded result, however sloppy the hunks', () => {
  const folder = project();
  const hunk = fc.tuple(fc.constantFrom(...HUNKS), fc.array(fc.constantFrom(...ROWS), { maxLength: 4 }));
  const text = fc.constantFrom('a\nb\nc', 'a\nb\nc\n', '\uFEFFa\r\nb\r\nc', '\uFEFFa\n', 'a\n\na\r\n', '');
  const cases = tally();
  const property = fc.property(text, fc.array(hunk, { minLength: 1, maxLength: 2 }), (f, hunks) => {
    folder.write({ f });
    const input = [{ path: 'f', diff: hunks.flat(2).join('\n') }];
    if (folder.gather(input).problems.length > 0) return;
    cases.count('accepted');
    const [file] = folder.expectApplies(input, {});
    expect(folder.gather([{ path: 'f', content: 'other' }]).files[0].before).toBe(file.after);
  });
  fc.assert(property, { seed: 12, numRuns: 1500 });
  cases.expectAtLeast({ accepted: 100 });
});
