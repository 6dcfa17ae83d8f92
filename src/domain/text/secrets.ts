import type { Problem } from '../errors';
import { flagPlaces, PROGRAM_HINT } from './credential-places';
import {
  isChosen,
  isKeyword,
  isMaskAt,
  isPath,
  isRunAt,
  literalAt,
  mayBeProgram,
  placedCredentials,
  type Span,
  type Syntax,
} from './credentials';
import {
  isPlaceholder,
  isSecretSetting,
  isStandIn,
  isStockPassword,
  looksRandom,
  SETTING_START,
  SETTING_VALUE,
} from './secret-settings';

// No pattern here can fail after scanning far past its next possible start, so the work stays linear.

/** In `pattern`, the group named `secret` is the part to hide; without one, the whole match is. */
type Shape = [what: string, pattern: RegExp, shortest: number, accepts?: Test];
type Test = (secret: string, match: RegExpExecArray) => boolean;

interface Found extends Span {
  what: string;
}

const PORT_THEN_MORE = /^\d+[?#,;|)\]]/;
const LOCAL_HOST = /^(?:[\w-]*|127\.0\.0\.1|host\.docker\.internal)$/;
/** A name and one value, where even a short password is no code. */
const PLAIN_SETTING = /^[\s#-]*(?:export )?["']?[\w.-]+["']?[ \t]*[:=][ \t]*(?:["']|[^\s(]+\s*$)/;
/** How far past its header a key's body starts, after any `Proc-Type` or `Comment` lines. */
const KEY_BODY_WITHIN = 300;

/** Tells a key from a name made of words, such as `sk-learn-pipeline-for-churn`. */
function isRandom(secret: string): boolean {
  return /[A-Za-z\d]{20}|(?=[a-z]{0,15}[A-Z\d])[A-Za-z\d]{16}/.test(secret);
}

function isUrlPassword(secret: string, { groups }: RegExpExecArray): boolean {
  if (PORT_THEN_MORE.test(secret) || isStockPassword(secret)) return false;
  return !(LOCAL_HOST.test(groups?.host ?? '') && (secret === groups?.user || isStandIn(secret)));
}

const isGibberish: Test = (secret) => isRandom(secret) && looksRandom(secret);
const isNoName: Test = (secret) => !/-[a-z]+-[a-z-]+$/.test(secret.slice(0, 200));
const isNoWord: Test = (secret) => secret.length >= 20 || /\d/.test(secret);

const TOKENS: Shape[] = [
  ['an AWS access key', /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/, 20],
  ['a GitHub token', /gh[pousr]_[A-Za-z\d]+/, 34],
  ['a GitHub token', /github_pat_\w+/, 33, isRandom],
  ['a GitLab token', /gl(?:pat|dt|rt|ptt|cbt|oas|ft|soat)-[\w-]+/, 25, isNoName],
  ['a Slack token', /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]+/, 15],
  ['a Slack webhook', /hooks\.slack\.com\/services\/T[A-Z\d]+\/B[A-Z\d]+\/[A-Za-z\d]+/, 55],
  ['an sk- API key', /sk-[\w-]+/, 23, isRandom],
  ['a Stripe key', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]+/, 24],
  ['a Google key', /(?:AIza|GOCSPX-|ya29\.)[\w-]+/, 35],
  ['a Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]+/, 80],
  ['a SendGrid key', /SG\.[\w-]{22}\.[\w-]+/, 60],
  ['an API token', /(?:hf_|gsk_|xai-|pypi-AgE|shp(?:at|ss|ca)_|do[por]_v1_|lin_api_|hvs\.)[\w-]+/, 35, isGibberish],
  ['an npm token', /npm_[A-Za-z\d]+/, 34],
  ['a JSON Web Token', /eyJ[\w-]+(?:\.[\w-]+\.[\w-]*)?/, 30, (secret) => secret.includes('.')],
];

/** A token starts a word, or follows a written-out `\n` or a percent escape. */
const TOKEN_START = '(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))';
const AWS_SECRET = /secret_?access_?key["']?[ \t]*[:=][ \t]*["']?(?<secret>[A-Za-z\d/+]{40})(?![A-Za-z\d/+])/dgi;
const URL_LOGIN = /:\/\/(?<user>[^\s:/"'`[]*):(?<secret>[^\s/"'`]+)@(?<host>[\w.-]*)/dg;
const HEADER = /authorization["']?[ \t]?[:=][ \t]?["']?(?:bearer|basic|token) (?<secret>[\w.~+/=-]{20,})/dgi;

/** Known by their own look, and made only of characters that mean nothing to a shell. */
function tokenShapes(): Shape[] {
  return [
    ...TOKENS.map(([what, { source }, ...tests]): Shape => [what, new RegExp(TOKEN_START + source, 'dg'), ...tests]),
    ['an AWS secret key', AWS_SECRET, 40],
    ['a key in a URL', /:\/\/(?<secret>[A-Za-z\d]{24,})@/dg, 24, looksRandom],
  ];
}

function knownShapes(): Shape[] {
  return [
    ...tokenShapes(),
    ['a password in a URL', URL_LOGIN, 1, isUrlPassword],
    ['a credential in a header', HEADER, 20, looksRandom],
    ['a password or key', new RegExp(SETTING_START + SETTING_VALUE, 'dgi'), 8, isSecretSetting],
  ];
}

/** Too loose to refuse an ask over, but worth hiding from a provider. */
function likelyShapes(): Shape[] {
  const name = /(?:secret|token|password|passwd|passphrase|credentials|(?:api|access|secret|private)[_-]?key)/.source;
  // A bare word and a colon is prose ("the token: it expired"), unless the value is quoted or stands alone.
  const assign =
    /(?:\\?["'][ \t]*[:=]>?|[ \t]*(?::=|=>|=(?!=))|(?<=[\w-](?:secret|token|password)|key):|:(?=[ \t]*(?:["']|\S{1,200}$)))/
      .source;
  const value = /(?:\\?["'](?<secret>(?<=").*?(?=(?<!\\)"|$)|(?<=')[^'\n]*)|(?<bare>[^\s"']+))/.source;
  const setting = new RegExp(`${name}${assign}[ \\t]*${value}`, 'dgim');
  return [
    ['a credential', /authorization["']?[ \t]*[:=][ \t]*["']?(?:bearer|basic|token)[ \t]+(?<secret>[^\s"']+)/dgi, 1],
    ['a credential', /\bbearer[ \t]+(?<secret>[\w.~+/=-]+)/dgi, 6, isNoWord],
    ['a credential', setting, 1, (secret) => !isKeyword(secret.replace(/[`,;.?)]{1,3}$/, ''))],
  ];
}

function* spansOf(text: string, [what, pattern, shortest, accepts]: Shape): Generator<Found> {
  for (const match of text.matchAll(pattern)) {
    const groups = match.indices?.groups;
    const [start, end] = groups?.secret ?? groups?.bare ?? [match.index, match.index + match[0].length];
    const secret = text.slice(start, end);
    if (secret.length < shortest || (accepts && !accepts(secret, match))) continue;
    if (!isPlaceholder(secret) && !isMaskAt(text, start)) yield { what, start, end };
  }
}

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;

function* privateKeys(text: string): Generator<Found> {
  const begin = new RegExp(KEY_HEADER);
  const close = /-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
  for (let match = begin.exec(text); match; match = begin.exec(text)) {
    // Code that reads keys names the header, and has no key after it.
    const [body = ''] = text.slice(begin.lastIndex, begin.lastIndex + KEY_BODY_WITHIN).split('-----END');
    if (!body.match(/[A-Za-z\d+/]{20,}/g)?.some((run) => run.length >= 60 || looksRandom(run))) continue;
    close.lastIndex = begin.lastIndex;
    const end = close.test(text) ? close.lastIndex : text.length;
    yield { what: 'a private key', start: match.index, end };
    begin.lastIndex = end;
  }
}

/** As in `mysql -pVALUE` and `curl -u user:VALUE`. */
function* passwordFlags(text: string): Generator<Found> {
  for (const place of flagPlaces(text)) {
    const literal = literalAt(text, place, 'shell');
    const value = literal ? text.slice(literal.start, literal.end) : '';
    const isReal = isChosen(value) && !isStandIn(value) && !isPlaceholder(value) && !isPath(value);
    if (literal && isReal) yield { what: 'a password in a command', ...literal };
  }
}

/** A quick pre-check: most text fails it, and then no other pattern is compiled. */
const HINT =
  /A[KSB]IA|ACCA|gh[pousr]_|github_pat|gl[a-z]{2,4}-|xox|xapp|slack|sk-|k_live|k_test|whsec|AIza|GOCSPX|ya29|npm_|eyJ|discord|SG\.|hf_|gsk_|xai-|pypi-|shp|_v1_|lin_api|hvs\.|@|pass|pwd|_pw|sig=|secret|token|key|salt|pepper|auth|credential|bearer|cookie|identified|sudo -/i;

function hasHint(text: string): boolean {
  return HINT.test(text) || (/\s-/.test(text) && PROGRAM_HINT.test(text));
}

/** Built on first use, and once: a large diff is checked line by line. */
let known: Shape[] | undefined;
let tokens: Shape[] | undefined;
let redactable: Shape[] | undefined;

/** The first secret-looking thing in the text and its line, counted from 1. Never the secret itself. */
export function findSecret(text: string): { what: string; line: number } | undefined {
  if (!hasHint(text)) return undefined;
  known ??= knownShapes();
  let first: Found | undefined;
  for (const [span] of [privateKeys(text), passwordFlags(text), ...known.map((shape) => spansOf(text, shape))]) {
    if (span && (!first || span.start < first.start)) first = span;
  }
  return first && { what: first.what, line: text.slice(0, first.start).split('\n').length };
}

export function secretProblems(field: string, text: string, mend: string): Problem[] {
  const secret = findSecret(text);
  return secret ? [{ rule: 'noSecrets', field, message: `holds what looks like ${secret.what}`, mend }] : [];
}

/** Whether a file's line may be, or may end, a secret. A setting's name can stand on the line before. */
export function mayContainSecret(line: string, lineBefore: string): boolean {
  if (findSecret(line) || (/value/.test(line) && !findSecret(lineBefore) && findSecret(lineBefore + line))) return true;
  return PLAIN_SETTING.test(line.slice(0, 300)) && redact(line) !== line;
}

/** For a log, an error or a provider, where hiding too much costs little. What the person approves is masked instead. */
export function redact(text: string): string {
  if (!hasHint(text)) return text;
  redactable ??= [...knownShapes(), ...likelyShapes()];
  const shaped = redactable.flatMap((shape) => [...spansOf(text, shape)]);
  const spans = [...privateKeys(text), ...placedCredentials(text, 'prose'), ...shaped];
  return withMasks(text, merged(spans), () => '[redacted]').replace(/(?:\[redacted\]){2,}/g, '[redacted]');
}

/** What may lie between two lines of a key, also where it is written as a string in code. */
const NEXT_KEY_LINE =
  /(?:[\s"',]|\\[nr]|\+(?=\s)|\\(?=\r?\n)|(?:Proc-Type|DEK-Info|Version): [\w,. -]{1,80}){0,200}(?<line>[A-Za-z\d+/=]+)/dy;

/** Only the lines of base64 that follow the header, so that a command which names the header hides nothing. */
function* keyLines(text: string): Generator<Span> {
  for (const header of text.matchAll(KEY_HEADER)) {
    NEXT_KEY_LINE.lastIndex = header.index + header[0].length;
    for (let lines = 0; ; lines++) {
      const [start = 0, end = 0] = NEXT_KEY_LINE.exec(text)?.indices?.groups?.line ?? [];
      const line = text.slice(start, end);
      const isMixed = /[A-Z]/.test(line) && /[a-z\d=]/.test(line);
      const isBody = line.length >= 60 ? isMixed : line.length >= 16 && looksRandom(line) && !isPath(line);
      const isLast =
        lines > 0 && isMixed && line.length % 4 === 0 && /^[^;|&]{0,60}?-----END/.test(text.slice(end, end + 70));
      if (!isBody && !isLast) break;
      yield { start, end };
    }
  }
}

/** The literal credentials in a text that the person is to approve. They may overlap, and come in no order. */
export function credentialsIn(text: string, syntax: Syntax): Span[] {
  if (!hasHint(text)) return [];
  tokens ??= tokenShapes();
  const shaped = tokens.flatMap((shape) => [...spansOf(text, shape)]);
  // Of a webhook only the last part is secret. The rest says where it goes.
  const narrowed = shaped.map(({ what, start, end }) => ({
    start: what.endsWith('webhook') ? text.lastIndexOf('/', end - 1) + 1 : start,
    end,
  }));
  return [...narrowed, ...keyLines(text), ...placedCredentials(text, syntax)];
}

// Masks, for the texts that the person reads and the store keeps. A value that is hidden in one place is hidden in
// all, and two values never get the same mask.

export interface Passage {
  text: string;
  syntax: Syntax;
  /** Its credentials, where the caller knows more than the text tells. */
  spans?: Span[];
}

/** A shorter value is bound to turn up by chance. */
const SHORTEST_REPEAT = 4;
/** From this length on, a value that is no plain word is hidden inside a longer word too. */
const DISTINCT_FROM = 8;

function repeatsOf(value: string, text: string): Span[] {
  const spans: Span[] = [];
  if (value.length < SHORTEST_REPEAT) return spans;
  const isDistinct = value.length >= DISTINCT_FROM && isChosen(value);
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    const end = start + value.length;
    const isWord = !/[A-Za-z\d]/.test(text.charAt(start - 1) + text.charAt(end));
    if (isDistinct || isWord) spans.push({ start, end });
  }
  return spans;
}

/** A value that the dialog also uses as a program, a folder or a word of code is no secret, and must stay visible. */
function isUsedOpenly(value: string, { text, syntax }: Passage, { start, end }: Span): boolean {
  const isPlainWord = /^[A-Za-z][A-Za-z._-]*$/.test(value) && value.length < 16;
  if (!isPlainWord && !mayBeProgram(value)) return false;
  if (text[start - 1] === '/' || /^:?\//.test(text.slice(end, end + 2))) return true;
  return (syntax === 'shell' && isRunAt(text, start)) || (isPlainWord && (syntax === 'shell' || syntax === 'code'));
}

/** In order, and with overlapping ones joined. */
function merged(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** For each passage, what to hide in it. */
export function spansToHide(passages: readonly Passage[]): Span[][] {
  const found = passages.map(({ text, syntax, spans }) => merged(spans ?? credentialsIn(text, syntax)));
  const places = new Map<string, Span[][]>();
  for (const [at, { text }] of passages.entries()) {
    for (const span of found[at] ?? []) {
      const value = text.slice(span.start, span.end);
      const known = places.get(value) ?? [];
      known[at] ??= [];
      known[at].push(span);
      places.set(value, known);
    }
  }
  const hidden = passages.map((): Span[][] => []);
  for (const [value, known] of places) {
    const repeats = passages.map(({ text }, at) => {
      const starts = new Set(known[at]?.map(({ start }) => start));
      return repeatsOf(value, text).filter(({ start }) => !starts.has(start));
    });
    if (passages.some((passage, at) => repeats[at]?.some((span) => isUsedOpenly(value, passage, span)))) continue;
    for (const [at, spans] of hidden.entries()) spans.push(known[at] ?? [], repeats[at] ?? []);
  }
  return hidden.map((spans) => merged(spans.flat()));
}

/** `around` changes the text between the masks. */
export function withMasks(
  text: string,
  spans: readonly Span[],
  maskOf: (value: string) => string,
  around = (rest: string): string => rest,
): string {
  const parts = spans.map(
    ({ start, end }, at) => around(text.slice(spans[at - 1]?.end ?? 0, start)) + maskOf(text.slice(start, end)),
  );
  return parts.join('') + around(text.slice(spans.at(-1)?.end ?? 0));
}

/** Gives each value the next number, from 1. */
export function numbering(): (value: string) => number {
  const numbers = new Map<string, number>();
  return (value) => {
    if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
    return numbers.get(value) ?? 0;
  };
}

/** A message with its first credential as `[redacted]`, the next as `[redacted 2]`, and so on. */
export function withoutCredentials(text: string): string {
  const [spans = []] = spansToHide([{ text, syntax: 'prose' }]);
  const numberOf = numbering();
  return withMasks(text, spans, (value) => (numberOf(value) === 1 ? '[redacted]' : `[redacted ${numberOf(value)}]`));
}
