// Finds the literal credentials in a text that the person is to approve. Hiding too much is as bad as hiding too
// little here: code, a path or shell syntax that is taken for a credential would run unseen.

import { commandBefore, type Place, placesIn } from './credential-places';
import { hasWord, isPlaceholder, looksRandom, partsOf } from './secret-settings';

/** What a text is: it decides whether a bare word is a value or a name, and whether a quote can be believed. */
export type Syntax = 'shell' | 'code' | 'settings' | 'prose';

export interface Span {
  start: number;
  end: number;
}

interface Literal extends Span {
  /** Empty for a bare value. */
  quote: string;
}

/** No person chooses a longer password. A longer run of a token's characters is read to its end. */
const LONGEST = 512;
const SHORTEST_CHOSEN = 6;
const KEYWORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|auto|always|never|required|optional|enabled?|disabled?|prompt|str(?:ing)?|text|bool(?:ean)?|(?:(?:scram-)?sha|md|base|utf|oauth|argon|aes|pbkdf|[hre]s)-?\d{1,3}[a-z]{0,2})$/i;
const PATH = /^(?:~[a-z]*(?:\/|$)|\.{1,2}\/|[A-Z]:\\|\/?\.?[a-z][a-z\d._-]*\/)/;
const FILE_NAME =
  /^(?:[\w.-]+\.(?:json|ya?ml|toml|txt|env|ini|conf|pem|key|crt|p12|sh|[jt]s|py|log|sql)|id_(?:rsa|ecdsa|ed25519)\w*)$/;
/** As a resource is named: `prod-db-01`. */
const HYPHENED_NAME = /^[a-z\d]{1,12}(?:[._-][a-z\d]{1,12})+$/;
const ADDRESS_OR_NUMBER = /^(?:[a-z][a-z\d+]*:\/\/|arn:|@[\w./-]+\.\w+$|[~^<>=v]*\d+(?:[.:]\d+)+|-{1,2}[a-z-]+(?:=|$))/;
/** Where a package comes from, as after `"next-auth":` in a manifest. */
const PACKAGE_SOURCE =
  /^(?:(?:npm|jsr|github|gitlab|bitbucket|file|link|workspace):|git@[\w.-]+:|[\w.-]+\/[\w.-]+#[\w./-]+$)/;
/** A setting that names a secret which is kept elsewhere. */
const NAMES_A_SECRET = /^-*secret$|^(?:existing|imagePull|tls)Secret$/;
/** A call, an index or a member: `getToken(user)`, `env["KEY"]`, `config.db2.password`. */
const EXPRESSION = /^[!&*@$]*[A-Za-z_]\w*(?:[([<]|(?:\??\.|->|::)[A-Za-z_]{2})/;
const COMMAND_LINE = /\s(?:-{1,2}\w|[~.]{0,2}\/)|(?:\s[;|&<>]{1,2} ?|[;|&] |\$\( ?|`)[a-z./~]{2}/;
/** Where a shell, a template or a query string would stop reading a value. */
const SYNTAX = /[\s;|&<>()`'"]|[$#]\{|(?<!\$)\$(?:\(|[A-Z_]{3}|[a-z_]{3,}\b)/;

/** A text that was masked once may be scanned again. */
export function isMaskAt(text: string, at: number): boolean {
  return /^\[masked [\da-f]+\]/.test(text.slice(at, at + 40));
}

export function isPath(value: string): boolean {
  // A key in base64 can have a slash near its start.
  const isBase64 = /^[A-Za-z\d+/]{20,}={0,2}$/.test(value) && /[A-Z]/.test(value) && /\d/.test(value);
  if (PATH.test(value) && !(isBase64 && looksRandom(value))) return true;
  return value.startsWith('/') && !(value.length >= 20 && looksRandom(value));
}

export function isCommandLine(value: string): boolean {
  return COMMAND_LINE.test(value);
}

export function isKeyword(value: string): boolean {
  return KEYWORD.test(value);
}

function isResourceName(value: string): boolean {
  return HYPHENED_NAME.test(value) && hasWord(value);
}

export function isGenerated(value: string): boolean {
  if (value.length < 10 || isResourceName(value) || !looksRandom(value)) return false;
  return /\d|[a-z][A-Z]/.test(value) || value.length >= 16;
}

/** Letters with a digit or a symbol, as in a password that a person chose. */
export function isChosen(value: string): boolean {
  return value.length >= SHORTEST_CHOSEN && /[a-z]/i.test(value) && /[\d!@#%^&+]/.test(value);
}

/** What could be a program's name, if the shell came to run it. */
export function mayBeProgram(value: string): boolean {
  return /^[a-z][a-z\d._-]*$/.test(value) && !isGenerated(value);
}

/** Whether a shell would run the word at `at`. */
export function isRunAt(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 60), at);
  return /(?:^|[\n;|&(`{]|\b(?:sudo|doas|eval|exec|env|xargs|nohup|command|source|then|do|else|time|nice|watch|(?:ssh|timeout) \S+|sh -[a-z]*c)(?: -\S+)*|[(`]echo)[ \t"']*$/.test(
    at > 60 ? `_${before}` : before,
  );
}

/** The value at a place, without its quotes. */
export function literalAt(text: string, { at, end, lead }: Place, syntax: Syntax): Literal | undefined {
  if (end !== undefined) return { start: at, end, quote: '' };
  const near = text.slice(at, at + LONGEST);
  // The quote may open after the user, as in `admin:'…'`.
  const user = lead?.exec(near)?.[0];
  if (user && /^(["']?)[\w.@+-]*\1.$/.test(user) && /^["'][^\s;|&)]/.test(near.slice(user.length)))
    return literalAt(text, { at: at + user.length, role: 'password' }, syntax);
  const quoted = /^(?:(\$?')((?:[^'\n]|'\\'')*)'|(\\")(.*?)\\"|(")((?:[^"\\\n]|\\.)*)"|(`)([^`\n]*)`)/.exec(near);
  const [quote = '', inside] = quoted?.slice(1).filter((group) => group !== undefined) ?? [];
  if (quote === '`' && syntax === 'shell') return undefined;
  const opening = quoted ? quote : (/^\\?["']/.exec(near)?.[0] ?? '');
  const word = /^(?:[^\s"'`\\]|\\[^\s"'nr])*/.exec(near.slice(opening.length))?.[0] ?? '';
  const isInSed = word.includes('/') && /\bsed .*\bs\//.test(text.slice(Math.max(0, at - 200), at));
  const bare = isInSed ? word.slice(0, word.indexOf('/')) : word;
  // What closes a list, a call or a sentence is no part of the value.
  const value = inside ?? bare.replace(syntax === 'prose' ? /[,;.?:)\]}]{1,9}$/ : /[,;)\]}]{1,9}$/, '');
  const skipped = lead ? lead.exec(value)?.[0].length : 0;
  if (skipped === undefined) return undefined;
  const start = at + opening.length;
  return { start: start + skipped, end: start + value.length, quote };
}

/** Shell text that ends outside all quotes and comments, with no here-document or the like to change their rules. */
const BALANCED =
  /^(?:[^'"`\\#$<]|<(?!<)|\$(?!['"{[])|\$\{\w+\}|\\[\w"'$\\]|\\\n(?!#)|(?<![^\s;&|(])#[^\n]*\n|(?<=[\w$])#|'[^']*'|"(?:[^"`\\$]|\\.|\$(?![({[])|\$\{\w+\})*")*$/;
const TAKES_IT_AS_IS =
  /^\s*(?:(?:export|env|sudo|\w+=\S*)\s+)*(?:\w+=$|(?:mysql\w*|mariadb\S*|curl|wget|sshpass|redis-cli|mongo\w*|docker)\s)/;

/**
 * Whether all between a value's quotes is sure to stay text. A seeming opening quote may close an earlier one, and `ssh`
 * or `eval` read their words a second time.
 */
function isSurelyQuoted(text: string, { at }: Place, { start, end, quote }: Literal, syntax: Syntax): boolean {
  const value = text.slice(start, end);
  if (quote === '' || quote === '\\"' || isCommandLine(value)) return false;
  if (!quote.endsWith("'") && /`|\$\(|[$#]\{|(?<![$\\])\$(?:[A-Z_]{3}|[a-z_]{3,}\b)/.test(value)) return false;
  if (syntax === 'shell')
    return at <= 8 * LONGEST && BALANCED.test(text.slice(0, at)) && TAKES_IT_AS_IS.test(commandBefore(text, at));
  const near = text.slice(Math.max(0, at - LONGEST), at);
  const outside = near.slice(near.lastIndexOf('\n') + 1).replace(/'[^']*'|"[^"]*"/g, '');
  return !/['"]/.test(outside) && (syntax === 'settings' || !/['"`]|[a-z]{3}\(/.test(value.replaceAll("'\\''", '')));
}

/** How the text uses its variables again. */
interface Uses {
  read: Set<string>;
  run: Set<string>;
  /** It can read a variable without naming it after a `$`. */
  isIndirect: boolean;
}

function usesIn(text: string): Uses {
  const [read, run] = [new Set<string>(), new Set<string>()];
  for (const { 1: name = '', index } of text.matchAll(/\$\{?(\w+)/g)) {
    read.add(name);
    if (isRunAt(text, index)) run.add(name);
  }
  return { read, run, isIndirect: /\$\{!|\b(?:printenv|eval)\b/.test(text) };
}

interface Judged {
  value: string;
  place: Place;
  isQuoted: boolean;
  syntax: Syntax;
  uses: Uses;
}

/** In code, and in what may be code, a bare value after a name is another name. */
function mayBeName({ value, place: { name, separator = '' }, isQuoted, syntax }: Judged): boolean {
  if (isQuoted || name === undefined || syntax === 'settings') return false;
  const isVariable = (separator === '=' && !/[a-z]/.test(name)) || name.startsWith('--');
  if (syntax === 'code') return !isVariable || EXPRESSION.test(value) || /^[A-Z_][A-Z\d_]*$/.test(value);
  return !isVariable && (EXPRESSION.test(value) || (/^[A-Za-z_]\w*$/.test(value) && /\s=|=\s/.test(separator)));
}

/** A word with no digit or symbol is a credential only where nothing else could stand. */
function takesPlainWord({ value, place: { role, name, separator }, isQuoted, syntax, uses }: Judged): boolean {
  if (name === undefined) return role === 'password' && value.length >= 3 && value !== 'password';
  if (value.length < 4 || uses.read.has(name) || uses.isIndirect) return false;
  const isVariable = !/[a-z]/.test(name) || name.startsWith('--');
  if (role !== 'password') return isVariable && (value.length >= 16 || /secret|pass/i.test(value));
  // A label in a translation is written like a name, and a field's name repeats its key.
  if (!isVariable && (!/^[a-z\d-]+$|^[A-Z]+$/.test(value) || /^pass(?:word)?$/i.test(value))) return false;
  return isQuoted || syntax === 'settings' || separator === '=' || name.startsWith('--');
}

/** A path, an address, or the name of something else. A password may look a little like one, and then its place decides. */
function isPointer({ value, place: { name, role }, uses }: Judged): boolean {
  const isPassword = role === 'password' && !uses.read.has(name ?? '');
  if (isPassword && !/^[~.]{1,2}\/|^\$|\{\{/.test(value) && /[!#%^&@]/.test(value) && /\d/.test(value)) return false;
  if (role !== 'password' && PACKAGE_SOURCE.test(value)) return true;
  if (ADDRESS_OR_NUMBER.test(value) || FILE_NAME.test(value) || isPlaceholder(value)) return true;
  if (isPassword && name === undefined) return /^[~./]/.test(value) && isPath(value);
  return isPath(value) || (NAMES_A_SECRET.test(name ?? '') && (isResourceName(value) || /^[a-z]+=./.test(value)));
}

function isCredential(judged: Judged): boolean {
  const { value, place, uses } = judged;
  const { name = '', role } = place;
  if (isKeyword(value) || uses.run.has(name) || isPointer(judged)) return false;
  if (mayBeName(judged)) return /^\w{16,}$/.test(value) && isGenerated(value) && /\d\D+\d/.test(value);
  // Only a passphrase has spaces, and only a variable or a flag is sure to have one.
  if (/\s/.test(value)) return role === 'password' && !/^[^-].*[a-z]/.test(name) && takesPlainWord(judged);
  if (isGenerated(value)) return true;
  if (role === 'key') return takesPlainWord(judged);
  if (!isChosen(value)) return takesPlainWord(judged);
  return !uses.read.has(name) || (!/[*?[]/.test(value) && (role === 'password' || !mayBeProgram(value)));
}

/** A part of a value that follows shell syntax. Unless it is gibberish, it may be a command, a file or another setting. */
function isGibberish(piece: string): boolean {
  if (/^[$.~/-]|\w=./.test(piece) || isPath(piece)) return false;
  return /^[a-z][a-z\d._-]+$/.test(piece) ? isGenerated(piece) : !hasWord(piece) || partsOf(piece).length > 3;
}

/**
 * The parts of a value to mask where its quotes may not protect it. Shell syntax stays visible, and so does all after
 * it that could run.
 */
function piecesOf(text: string, { start, end }: Span): Span[] {
  const pieces: Span[] = [];
  for (let from = start; from < end; ) {
    const stop = text.slice(from, end).search(SYNTAX);
    const to = stop < 0 ? end : from + stop;
    if (from > start && to > from && !isGibberish(text.slice(from, to))) break;
    if (to > from) pieces.push({ start: from, end: to });
    if (!/[;|&<>()]/.test(text.charAt(to)) || pieces.length === 0) break;
    from = to + 1;
  }
  return pieces;
}

function spansAt(text: string, place: Place, syntax: Syntax, uses: Uses): Span[] {
  const literal = literalAt(text, place, syntax);
  if (!literal || literal.end === literal.start || isMaskAt(text, literal.start)) return [];
  const isWhole = isSurelyQuoted(text, place, literal, syntax);
  const spans = isWhole ? [literal] : piecesOf(text, literal);
  const value = text.slice(spans[0]?.start ?? 0, spans.at(-1)?.end ?? 0);
  const first = text.slice(spans[0]?.start ?? 0, spans[0]?.end ?? 0);
  const rest = text.slice(spans[0]?.end ?? 0, literal.end);
  const startsCode = rest.startsWith('(') ? /^[a-z_.]+$/i.test(first) : mayBeProgram(first) && isCommandLine(rest);
  if (value === '' || startsCode) return [];
  if (!isCredential({ value, place, isQuoted: literal.quote !== '', syntax, uses })) return [];
  const restOfToken = (at: number): number => (at - place.at < LONGEST ? 0 : text.slice(at).search(/[^\w+/=.-]|$/));
  return spans.map(({ start, end }) => ({ start, end: end + restOfToken(end) }));
}

/** The credentials that are known by their place. They may overlap, and come in no order. */
export function placedCredentials(text: string, syntax: Syntax): Span[] {
  const found: Span[] = [];
  let uses: Uses | undefined;
  for (const place of placesIn(text, syntax === 'prose')) {
    const last = found.at(-1);
    if (last && place.at > last.start && place.at < last.end) continue;
    uses ??= usesIn(text);
    found.push(...spansAt(text, place, syntax, uses));
  }
  return found;
}
