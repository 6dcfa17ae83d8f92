import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord, wordsOf } from '../../../src/domain/text/shell-words';
import { editJson, parseJsonc } from '../../../src/system/settings/edit-json';
import { editToml, parseToml } from '../../../src/system/settings/edit-toml';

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

test.each([
  '{}',
  '{"box": {"roots": []}}',
  '{ "box": { "roots": [ "/a" ] }, "url": "http://a/*,*/" }\n',
  '// Mine.\r\n{\r\n\t"box": {\r\n\t\t"roots": [\r\n\t\t\t"/a" // one, two\r\n\t\t]\r\n\t} /* , */\r\n}\r\n',
  '{\n  "servers": {\n    // None yet.\n  },\n  "box": {"roots": ["/a",],},\n}\n',
  '{"big": 9007199254740993, "a": 1, "a": 2\n}',
])('JSON with comments takes our entries and comes back byte for byte: %j', (text) => {
  const property = fc.property(texts, (path) => {
    const wanted = parseJsonc(text);
    wanted.box = { ...wanted.box, roots: [...(wanted.box?.roots ?? []), path] };
    wanted.servers = { ...wanted.servers, needs: { args: [path, path], env: { [path]: path } } };
    const edited = editJson(text, wanted);
    expect(parseJsonc(edited)).toEqual(wanted);
    expect(editJson(edited, parseJsonc(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test('any JSON object can be edited into any other', () => {
  const objects = fc
    .dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 3 }))
    .map((value) => JSON.parse(JSON.stringify(value)));
  const property = fc.property(objects, objects, fc.constantFrom(0, 2), (from, to, indent) => {
    expect(JSON.parse(editJson(JSON.stringify(from, null, indent), to))).toEqual(to);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
