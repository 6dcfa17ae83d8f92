import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord, wordsOf } from '../../../src/domain/text/shell-words';
import { editToml } from '../../../src/system/settings/edit-toml';
import { parseToml } from '../../../src/system/settings/toml-statements';

const texts = fc.string({ unit: fc.constantFrom(...`ab '"\\#,[]=$\n\t\x7fé語`), minLength: 1 });

test.each([
  '',
  'model = "o5"\r\n\r\n[box]\r\nnetwork = true\r\n',
  '[box]\nroots = ["/a"] # mine\n',
  '[box]\nroots = [ \'/a]\', "/b#", ]\n',
  '[box]\nroots = [\n  "/a", # one\n  "/b" # two\n]\n',
  '[box]\nroots = ["/a",\n  "/b"]\n',
  'box.network = true\nservers.db.command = "db"\n\n[other]\nbig = 9007199254740993\nat = 2027-01-05\n',
  'box = { roots = ["/a"] } # inline\nservers = { db = { command = "db" } }\n',
  '[ "box" ]\n"a=b" = 1\n\n[servers]\ndb = { command = "db" }\n',
  'notes = """\n[box]\nroots = []\n"""\n\n[[skills]]\npath = "a"\n\n[[skills]]\npath = "b"\n',
  '[servers.db.env]\nA = "b"\n',
])('TOML takes our entries and comes back byte for byte: %j', (text) => {
  const property = fc.property(texts, (path) => {
    const wanted = parseToml(text);
    wanted.box = { ...wanted.box, roots: [...(wanted.box?.roots ?? []), path] };
    wanted.servers = { ...wanted.servers, needs: { args: [path, path], env: { [path]: path } } };
    const edited = editToml(text, wanted);
    expect(parseToml(edited)).toEqual(wanted);
    expect(editToml(edited, parseToml(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test('quoted words read back as they were, and a command that does more is not read', () => {
  const property = fc.property(fc.array(texts), (words) => {
    expect(wordsOf(words.map(shellWord).join(' '))).toEqual(words);
  });
  fc.assert(property, { seed: 1 });
  for (const command of ['a | b', 'a\nb', 'a "$B"', "a 'b", 'a > b']) expect(wordsOf(command)).toBeUndefined();
});
