// A dialog as the store may keep it: each of its texts with the credentials masked.

import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { isMapping } from '../shape/values';
import { roleOfSetting } from '../text/credential-places';
import { isCommandLine, isGenerated, isKeyword, isPath, type Span, type Syntax } from '../text/credentials';
import { partsOf } from '../text/secret-settings';
import { credentialsIn, type Passage, spansToHide, withMasks } from '../text/secrets';
import { lastPartOf } from '../text/words';
import { masksIn } from './content';

/** A short name for a value, which tells it from all others and gives nothing of it away. */
export type TagOf = (value: string) => string;

/** What the agent wrote to look like a mask, and what would look like that once it is escaped. */
const FAKE_MASK = /\[(?=\s{0,9}masked)|\\(?=(?:x5[bc]){1,99}\s{0,9}masked)/gi;

const SCRIPT = /^(?:\.(?:bash|zsh)\w+|\.z?profile|\.envrc|Makefile|Dockerfile|[^.]+)$|\.(?:(?:ba|z|k)?sh|fish|mk|ps1)$/;
const SETTINGS = /\.(?:env|ya?ml|toml|ini|cfg|conf|cnf|properties|jsonc?|xml|tfvars)$|^\.env\b|^\.\w+rc$/;
/** Files that are there for secrets, under whatever name. */
const PRIVATE_FILE =
  /^\.env(?:rc)?(?:[._-].*)?$|\.(?:env|tfvars|pem|key|secrets?|token)$|^\.(?:pgpass|netrc|npmrc|pypirc|my\.cnf|htpasswd|git-credentials|dev\.vars|s3cfg|vault[_-]\w+)$|^id_[a-z\d]+$|^(?:[\w.-]*[._-])?(?:secrets?|credentials?|token|passwords?)(?:[._-][\w.-]*(?<=\.(?:json|ya?ml|toml|ini|txt|properties|conf|cfg)))?$|^kubeconfig$/i;
const SAMPLE_FILE = /example|sample|template|\.dist$/i;
const SETTING = /^[\s#;-]*(?:export +)?["']?(?<name>[\w./@:-]+?)["']?[ \t]*(?:=|:(?=\s|["']))[ \t]*/;
const HARMLESS =
  /^(?:\d{1,5}[a-z]{0,2}|production|development|staging|test|local(?:host)?|debug|info|warn(?:ing)?|error|\$\{?[A-Z_]+\}?|[[\]{}|>,-]*)$/i;

function syntaxOf(name: string): Syntax {
  if (SETTINGS.test(name) || PRIVATE_FILE.test(name)) return 'settings';
  if (SCRIPT.test(name)) return 'shell';
  return /\.(?:md|txt|rst)$/.test(name) ? 'prose' : 'code';
}

/** The value on an existing line of a private file. It is a secret unless it plainly is none, whatever its name. */
function privateValueIn(line: string): Span | undefined {
  const setting = SETTING.exec(line);
  if (!setting && /^\s*(?:[#;[]|-----|(?:machine|login|password|default|use|layout|source\w*|dotenv)\b)/.test(line))
    return undefined;
  // Without a name, it is a line of `.pgpass`, or more of the value above.
  const lead = (setting ?? /^(?:[^\s:]+:){4}|^\s*/.exec(line))?.[0].length ?? 0;
  const rest = line.slice(lead).trimEnd();
  const quoted = /^(["'])(.*?)(?:\1,?(?:\s+#.*)?)?$/.exec(rest.slice(0, 4096));
  const value = quoted && rest.length <= 4096 ? (quoted[2] ?? '') : (rest.split(' #')[0] ?? '').trimEnd();
  const name = setting?.groups?.name ?? '';
  // The last field of `.pgpass` is one too.
  const isPassword = roleOfSetting(name) === 'password' || /(?:^|_)PIN$/.test(name) || /^(?:[^\s:=]+:){4}/.test(line);
  if (value === '' || isKeyword(value)) return undefined;
  if (!isPassword && (HARMLESS.test(value) || isPath(value) || isCommandLine(` ${value}`))) return undefined;
  const start = lead + (quoted && rest.length <= 4096 ? 1 : 0);
  return { start, end: start + value.length };
}

/** An earlier key is often kept in a comment, and a key may start like a path. */
function generatedWordsIn(line: string): Span[] {
  return [...line.matchAll(/(?<=[\s"'=:])[^\s"'=:]{10,}/g)]
    .filter(({ 0: word }) => /[A-Z]/.test(word) && /[a-z]/.test(word) && /\d/.test(word) && isGenerated(word))
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));
}

function privateValuesIn(line: string): Span[] {
  const value = privateValueIn(line);
  return [...(value ? [value] : []), ...generatedWordsIn(line)];
}

function isPrivateFile(path: string): boolean {
  return PRIVATE_FILE.test(lastPartOf(path)) && !SAMPLE_FILE.test(lastPartOf(path));
}

/** Whether replacing all of a file such as `.env` would put one of its values into the diff. */
export function dropsPrivateValue(path: string, before: string, after: string): boolean {
  if (!isPrivateFile(path)) return false;
  const kept = new Set(after.split(/\r?\n/));
  return before.split(/\r?\n/).some((line) => !kept.has(line) && privateValuesIn(line).length > 0);
}

/** A diff is scanned without its signs, as the file would be. With `isMade` nobody approves it, as it is in the file already. */
function passageOfDiff(diff: string, paths: string[], isMade: boolean): Passage {
  const name = lastPartOf(paths.at(-1) ?? '');
  const syntax = syntaxOf(name);
  const valuesIn = paths.some(isPrivateFile) ? privateValuesIn : keyLineIn;
  const unsigned = diff.replace(/(?<=^|\n)[+-]/g, ' ');
  const spans = credentialsIn(unsigned, syntax);
  for (const { 0: line, index } of diff.matchAll(/(?<=^|\n)[ +-][^\n]*/g)) {
    const isHeading = /^--- (?:\/|"|a\/)/.test(line);
    // A new line is what the person approves. Only in `.pgpass` does its place prove a password.
    if (isHeading || (line.startsWith('+') && !isMade && !(name === '.pgpass' && /^\+(?:[^\s:]+:){4}/.test(line))))
      continue;
    for (const { start, end } of valuesIn(line.slice(1)))
      spans.push({ start: index + 1 + start, end: index + 1 + end });
  }
  return { text: unsigned, syntax, spans };
}

/** A hunk can start inside a private key, out of sight of its header. */
function keyLineIn(line: string): Span[] {
  const body = line.trim();
  const isKeyLine =
    /^[A-Za-z\d+/]{60,76}={0,2}$/.test(body) && /[A-Z]/.test(body) && /[a-z]/.test(body) && /\d/.test(body);
  return isKeyLine && !isPath(body) ? [{ start: line.indexOf(body), end: line.indexOf(body) + body.length }] : [];
}

/** A value such as a password is a secret only by its name, so the two are also scanned together. */
function passageOfDetail(name: string, value: string): Passage {
  const syntax = /^(?:description|reason|justification|message|prompt)$/.test(name) ? 'prose' : 'shell';
  const lead = `${partsOf(name).join('_').toUpperCase()}='`;
  const named = credentialsIn(`${lead}${value}'`, 'shell')
    .filter(({ start }) => start === lead.length)
    .map(({ end }) => ({ start: 0, end: Math.min(value.length, end - lead.length) }));
  return { text: value, syntax, spans: [...credentialsIn(value, syntax), ...named] };
}

function passageOf(text: string, key: string, owner: Record<string, unknown>): Passage {
  if (key === 'diff')
    return passageOfDiff(text, [owner.path, owner.leadsTo ?? owner.path].map(String), owner.isMade === true);
  if (key === 'value') return passageOfDetail(String(owner.name), text);
  return { text, syntax: key === 'command' || key === 'always' ? 'shell' : 'prose' };
}

/** Our own words and the project's name, which a value that happens to equal one must not change. */
const FIXED = ['type', 'modes', 'format', 'decision', 'mode', 'rulesApply', 'project', 'checkout'];

type Change = (text: string, key: string, owner: Record<string, unknown>) => string;

function withEachText<T>(value: T, change: Change, key = '', owner: Record<string, unknown> = {}): T {
  if (FIXED.includes(key)) return value;
  if (typeof value === 'string') return change(value, key, owner) as T;
  if (Array.isArray(value)) return value.map((item) => withEachText(item, change, key, owner)) as T;
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, withEachText(item, change, name, value)]),
  ) as T;
}

function escapedFakes(text: string): string {
  return text.replace(FAKE_MASK, (character) => (character === '[' ? '\\x5b' : '\\x5c'));
}

function maskedTogether<T>(value: T, tagOf: TagOf): T {
  const passages: Passage[] = [];
  withEachText(value, (text, key, owner) => {
    passages.push(passageOf(text, key, owner));
    return text;
  });
  const spans = spansToHide(passages).values();
  return withEachText(value, (text) =>
    withMasks(text, spans.next().value ?? [], (secret) => `[masked ${tagOf(secret)}]`, escapedFakes),
  );
}

export function maskedContent(content: DialogContent, tagOf: TagOf): DialogContent {
  const shown = maskedTogether(content, tagOf);
  return masksIn(shown).length > 0 ? { ...shown, masked: true } : shown;
}

/** An answer as the store may keep it: the person may have typed a value that its dialog masks. `exact` has true labels. */
export function maskedAnswer(content: DialogContent, exact: DialogAnswer, tagOf: TagOf): DialogAnswer {
  return maskedTogether([content, exact] as const, tagOf)[1];
}

/** Whether a line of this file has a value that only the file's name shows to be private. */
export function isPrivateLine(path: string, line: string): boolean {
  return isPrivateFile(path) && privateValuesIn(line).length > 0;
}
