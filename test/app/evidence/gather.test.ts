import { symlinkSync, truncateSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../schemas/limits';
import { numbered, project } from './project';

const HEAD = '--- a/f\n+++ b/f\n';
const on = (diff) => [{ path: 'f', diff }];

describe('a diff as a model writes it', () => {
  it.each([
    ['wrong counts', `${HEAD}@@ -1,9 +1,2 @@\n a\n \n-b\n+B\n c\n`],
    ['counts that stop short', `${HEAD}@@ -3,1 +3,0 @@\n-b\n+B\n`],
    ['a wrong line number', `${HEAD}@@ -40,1 +40,1 @@\n-b\n+B\n`],
    ['a bare @@', `${HEAD}@@\n-b\n+B`],
    ['a code fence', `\`\`\`diff\n${HEAD}@@ @@\n-b\n+B\n\n\`\`\`\n`],
    ['a blank context line with no space', `${HEAD}@@ -1,4 +1,4 @@\n a\n\n-b\n+B\n c\n`],
    ['CRLF on the diff itself', `${HEAD}@@ -3 +3 @@\n-b\n+B\n`.replaceAll('\n', '\r\n')],
    ['no headers', on('@@\n-b\n+B\n')],
    ['headers and no path', [{ diff: `${HEAD}@@\n-b\n+B\n` }]],
    ['one replacement', [{ path: 'f', old: 'b', new: 'B' }]],
    ['the whole content', [{ path: 'f', content: 'a\n\nB\nc\n' }]],
    ['the same file twice', [...on('@@\n-b\n+x\n'), { path: './f', old: 'x', new: 'B' }]],
  ])('is stored normalised, given %s', (_, input) => {
    const [file] = project({ f: 'a\n\nb\nc\n' }).expectApplies(input, { f: 'a\n\nB\nc\n' });
    expect(file.diff).toBe('@@ -1,4 +1,4 @@\n a\n \n-b\n+B\n c\n');
    expect(file.before + file.after).toMatch(/^[0-9a-f]{128}$/);
  });

  it.each([
    ['the stated one of two places', 'x\ny\nx\n', '@@ -3 +3 @@\n-x\n+z\n', 'x\ny\nz\n'],
    ['hunks out of order', 'a\nb\nc\n', '@@\n b\n-c\n+C\n@@\n-a\n+A\n b\n', 'A\nb\nC\n'],
    ['CRLF', 'a\r\nb\r\n', '@@\n a\n-b\n+B\n+C\n', 'a\r\nB\r\nC\r\n'],
    ['CRLF with no context', 'a\r\nb\r\n', '@@ -1,0 +2 @@\n+x\n', 'a\r\nx\r\nb\r\n'],
    ['mixed endings', 'a\r\nb\nc\r\n', '@@\n a\n-b\n+B\n c\n', 'a\r\nB\nc\r\n'],
    ['a mark on a changed line', '\uFEFFa\r\nb\r\n', '@@\n-a\n+A\n b\n', '\uFEFFA\r\nb\r\n'],
    ['a mark on a removed line', '\uFEFFa\nb\n', '@@\n-a\n', '\uFEFFb\n'],
    ['a mark under an added line', '\uFEFFa\n', '@@\n+top\n a\n', '\uFEFFtop\na\n'],
    ['an unnoticed lack of a final newline', 'a\nb', '@@\n b\n+c\n', 'a\nb\nc'],
    ['a new file', null, '@@ -0,0 +1 @@\n+a\n', 'a\n'],
  ])('handles %s', (_, before, diff, after) => {
    project({ f: before }).expectApplies(on(diff), { f: after });
  });

  it("does not let high counts swallow the next file's headers", () => {
    const diff = `${HEAD}@@ -1,3 +1,3 @@\n a\n-b\n+B\n--- a/g\n+++ b/g\n@@ -1 +1 @@\n-c\n+C\n`;
    project({ f: 'a\nb\n', g: 'c\n' }).expectApplies(diff, { f: 'a\nB\n', g: 'C\n' });
  });

  it('keeps the endings and the mark under a replacement or new content', () => {
    const folder = project({ f: '\uFEFFa\r\nb\r\n', g: '\uFEFFa\r\n' });
    const input = [
      { path: 'f', old: 'a\nb', new: '$&\ny' },
      { path: 'g', content: 'x\ny\n' },
      { path: 'new/empty', content: '' },
    ];
    folder.expectApplies(input, { f: '\uFEFF$&\r\ny\r\n', g: '\uFEFFx\r\ny\r\n', 'new/empty': '' });
  });
});

describe('a refusal', () => {
  it.each([
    [`${HEAD}@@\n a\n-bee\n+B\n`, /\/f: the context is not in the file: at line 2, expected "bee" but found "b"/],
    [`${HEAD}@@\n-x\n+y\n`, /several places \(lines 3, 4\)/],
    [`${HEAD}@@ -9 +9 @@\n-x\n+y\n`, /several places/],
    [`${HEAD}@@\n a\n b\n`, /no change/],
    [`${HEAD}@@\n-a\n+a\n`, /no change/],
    ['@@', /no change/],
    ['', /empty/],
    ['Please raise the pool size.\n- it is small\n', /prose/],
    ['*** Begin Patch\n*** Update File: f\n@@\n-a\n+b\n*** End Patch\n', /Begin Patch/],
    ['--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+new\n', /already exists/],
    [on('@@ -0,0 +1 @@\n+new\n'), /already exists/],
    ['--- a/nope\n+++ b/nope\n@@\n-a\n+b\n', /nope: the file does not exist/],
    ['@@\n-a\n+b\n', /names no file/],
    [`${HEAD}@@\n-a\n+A\nb\n-x\n`, /line 7 of the diff .* outside any hunk/],
    [`${HEAD}@@\n-a\n+A\n@@\n-a\n+B\n`, /same lines/],
    ['--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n', /lines that the diff does not show/],
    [`${HEAD}@@\n a\n-old\n+b\n`, /already applied.*before the edit.*git apply -R/],
    [`${HEAD}@@ -1 +1,2 @@\n a\n+b\n`, /already applied/],
    [[{ path: 'f', old: 'x', new: 'y' }], /several places, first at lines 3 and 4/],
    [[{ path: 'f', old: 'a\nq', new: 'y' }], /line 2, expected "q" but found "b"/],
    [[{ path: 'f', old: 'a\n', new: 'a\nb\n' }], /already applied/],
    [[{ path: 'f', old: 'a' }], /exactly one of/],
    [[{ path: 'f', content: 'a\nb\nx\nx\n' }], /no change/],
    [[{ path: 'f', content: '\0' }], /binary/],
    [[{ path: 'nul\0', content: 'a' }], /cannot be read/],
  ])('names what is wrong with %j', (input, expected) => {
    expect(project({ f: 'a\nb\nx\nx\n' }).refusal(input)).toMatch(expected);
  });

  it.each([
    ['\tgo', '  go', 'the file has a tab where the diff has a space'],
    ['go ', 'go', 'the file has a trailing space'],
    ['go\u00a0on', 'go on', 'non-breaking space'],
    ['g\u200bo', 'go', 'zero-width space'],
    ['e\u0301', '\u00e9', 'Unicode normal form'],
  ])('names the invisible difference in %j', (actual, given, expected) => {
    expect(project({ f: `${actual}\nend\n` }).refusal(on(`@@\n-${given}\n+x\n`))).toContain(expected);
  });

  it('lists the problems of all files, and returns the files that passed', () => {
    const input = ['f', 'g', 'h'].map((path) => ({ path, old: 'a', new: 'z' }));
    const { files, problems } = project({ f: 'b', g: 'a', h: 'c' }).gather(input);
    expect(problems.map(({ field }) => field)).toEqual(['evidence.files[0]', 'evidence.files[2]']);
    expect(files).toHaveLength(1);
  });

  it('neither echoes a secret nor adds one as context', () => {
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const folder = project({ f: `key=${token}\nport=1\n` });
    expect(folder.refusal(on('@@ -1,2 +1,2 @@\n key=other\n-port=1\n+port=2\n'))).not.toContain(token);
    const [file] = folder.expectApplies([{ path: 'f', old: 'port=1', new: 'port=2' }], { f: `key=${token}\nport=2\n` });
    expect(file.diff).not.toContain(token);
  });

  it('names a file that is not UTF-8', () => {
    const folder = project({ f: Buffer.from('caf\xe9\na\n', 'latin1') });
    expect(folder.refusal(on('@@\n-a\n+b\n'))).toContain('not UTF-8');
  });

  it('names the limits, and does not hang on a FIFO', () => {
    const folder = project({ big: '', 'dir/f': 'a\n' });
    truncateSync(folder.path('big'), LIMITS.evidenceFileBytes + 1);
    folder.run('mkfifo', 'pipe');
    symlinkSync('dir/f', folder.path('link'));
    const writing = (...paths) => paths.map((path) => ({ path, content: path }));
    expect(folder.refusal(writing('big'))).toContain('32 MiB');
    for (const name of ['pipe', 'dir']) expect(folder.refusal(writing(name))).toContain('not a regular file');
    expect(folder.refusal(writing('link', 'dir/f'))).toContain('the same file');
    const many = Array.from({ length: 300 }, (_, index) => `n${index}`);
    expect(folder.accept(writing(...many.slice(0, 200)))).toHaveLength(200);
    expect(folder.gather(writing(...many)).problems).toMatchObject([{ rule: 'limit' }]);
  });
});

describe('input that would take quadratic time', () => {
  it('finds long context among identical lines', () => {
    const same = 'same line\n'.repeat(500_000);
    const diff = `@@\n${' same line\n'.repeat(50_000)}-odd\n+even\n`;
    project({ f: `${same}odd\n` }).expectApplies(on(diff), { f: `${same}even\n` });
  });

  it('places thousands of hunks with no line numbers', () => {
    const diff = Array.from({ length: 5000 }, (_, index) => `@@\n-line ${index * 20 + 20}\n`).join('');
    project({ f: numbered(100_000) }).expectApplies(on(diff), {
      f: numbered(100_000).replace(/^line \d*[02468]0\n/gm, ''),
    });
  });

  it('refuses by name to go over one large file again and again', () => {
    const input = `${HEAD}@@\n-a\n+b\n${HEAD}@@\n-b\n+a\n`.repeat(500);
    const { problems } = project({ f: `a\n${'x'.repeat(4_000_000)}\n` }).gather(input);
    expect(problems.at(-1)).toMatchObject({ rule: 'limit', message: expect.stringContaining('too many times') });
  });

  it('falls back to one hunk for content that differs everywhere', () => {
    const content = numbered(5000).toUpperCase();
    const [file] = project({ f: numbered(5000) }).expectApplies([{ path: 'f', content }], { f: content });
    expect(file.diff.match(/^@@/gm)).toHaveLength(1);
  });
});
