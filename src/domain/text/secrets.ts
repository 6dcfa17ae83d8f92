// No pattern here can fail after scanning far past its next possible start, so the work stays linear.

import type { Problem } from '../errors';
import { flagPlaces, PROGRAM_HINT } from './credential-places';
import {
  isKeyword,
  isMaskAt,
  isPath,
  isRealPassword,
  literalAt,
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
  settingPattern,
} from './secret-settings';

interface Shape {
  what: string;
  /** The group named `secret` is the part to hide; without one, the whole match is. */
  pattern: RegExp;
  accepts: (secret: string, match: RegExpExecArray) => boolean;
}

interface Found extends Span {
  what: string;
}

const PORT_THEN_MORE = /^\d+[?#,;|)\]]/;
const LOCAL_HOST = /^(?:[\w-]*|127\.0\.0\.1|host\.docker\.internal)$/;
/** A name and one value, where even a short password is no code. */
const PLAIN_SETTING = /^[\s#-]*(?:export )?["']?[\w.-]+["']?[ \t]*[:=][ \t]*(?:["']|[^\s(]+\s*$)/;
/** How far past its header a key's body starts, after any `Proc-Type` or `Comment` lines. */
const KEY_BODY_WITHIN = 300;

function atLeast(length: number): (secret: string) => boolean {
  return (secret) => secret.length >= length;
}

/** Tells a key from a name made of words, such as `sk-learn-pipeline-for-churn`. */
function isRandom(secret: string): boolean {
  return secret.length >= 23 && /[A-Za-z\d]{20}|(?=[a-z]{0,15}[A-Z\d])[A-Za-z\d]{16}/.test(secret);
}

function isLongAndRandom(secret: string): boolean {
  return secret.length >= 35 && isRandom(secret) && looksRandom(secret);
}

function isUrlPassword(secret: string, { groups }: RegExpExecArray): boolean {
  if (PORT_THEN_MORE.test(secret) || isStockPassword(secret)) return false;
  return !(LOCAL_HOST.test(groups?.host ?? '') && (secret === groups?.user || isStandIn(secret)));
}

/** A token starts a word, or follows a written-out `\n` or a percent escape. */
function token(what: string, body: RegExp, accepts: Shape['accepts']): Shape {
  return { what, pattern: new RegExp(`(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))${body.source}`, 'dg'), accepts };
}

/** Known by their own look, and made only of characters that mean nothing to a shell. */
function tokenShapes(): Shape[] {
  return [
    token('an AWS access key', /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/, atLeast(20)),
    token('a GitHub token', /gh[pousr]_[A-Za-z\d]+/, atLeast(34)),
    token('a GitHub token', /github_pat_\w+/, (secret) => secret.length >= 33 && isRandom(secret)),
    token(
      'a GitLab token',
      /gl(?:pat|dt|rt|ptt|cbt|oas|ft|soat)-[\w-]+/,
      (s) => s.length >= 25 && !/-[a-z]+-[a-z-]+$/.test(s.slice(0, 200)),
    ),
    token('a Slack token', /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]+/, atLeast(15)),
    token('a Slack webhook', /hooks\.slack\.com\/services\/T[A-Z\d]+\/B[A-Z\d]+\/[A-Za-z\d]+/, atLeast(55)),
    token('an sk- API key', /sk-[\w-]+/, isRandom),
    token('a Stripe key', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]+/, atLeast(24)),
    token('a Google key', /(?:AIza|GOCSPX-|ya29\.)[\w-]+/, atLeast(35)),
    token('a Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]+/, atLeast(80)),
    token('a SendGrid key', /SG\.[\w-]{22}\.[\w-]+/, atLeast(60)),
    token(
      'an API token',
      /(?:hf_|gsk_|xai-|pypi-AgE|shp(?:at|ss|ca)_|do[por]_v1_|lin_api_|hvs\.)[\w-]+/,
      isLongAndRandom,
    ),
    token('an npm token', /npm_[A-Za-z\d]+/, atLeast(34)),
    token(
      'a JSON Web Token',
      /eyJ[\w-]+(?:\.[\w-]+\.[\w-]*)?/,
      (secret) => secret.length >= 30 && secret.includes('.'),
    ),
    {
      what: 'an AWS secret key',
      pattern: /secret_?access_?key["']?[ \t]*[:=][ \t]*["']?(?<secret>[A-Za-z\d/+]{40})(?![A-Za-z\d/+])/dgi,
      accepts: atLeast(40),
    },
    { what: 'a key in a URL', pattern: /:\/\/(?<secret>[A-Za-z\d]{24,})@/dg, accepts: looksRandom },
  ];
}

function knownShapes(): Shape[] {
  return [
    ...tokenShapes(),
    {
      what: 'a password in a URL',
      pattern: /:\/\/(?<user>[^\s:/"'`[]*):(?<secret>[^\s/"'`]+)@(?<host>[\w.-]*)/dg,
      accepts: isUrlPassword,
    },
    {
      what: 'a credential in a header',
      pattern: /authorization["']?[ \t]?[:=][ \t]?["']?(?:bearer|basic|token) (?<secret>[\w.~+/=-]{20,})/dgi,
      accepts: looksRandom,
    },
    { what: 'a password or key', pattern: settingPattern(), accepts: isSecretSetting },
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
  return [
    {
      what: 'a credential',
      pattern: /authorization["']?[ \t]*[:=][ \t]*["']?(?:bearer|basic|token)[ \t]+(?<secret>[^\s"']+)/dgi,
      accepts: atLeast(1),
    },
    {
      what: 'a credential',
      pattern: /\bbearer[ \t]+(?<secret>[\w.~+/=-]+)/dgi,
      accepts: (s) => s.length >= 20 || (s.length >= 6 && /\d/.test(s)),
    },
    {
      what: 'a credential',
      pattern: new RegExp(`${name}${assign}[ \\t]*${value}`, 'dgim'),
      accepts: (s) => s !== '' && !isKeyword(s.replace(/[`,;.?)]{1,3}$/, '')),
    },
  ];
}

function* spansOf(text: string, { what, pattern, accepts }: Shape): Generator<Found> {
  for (const match of text.matchAll(pattern)) {
    const groups = match.indices?.groups;
    const [start, end] = groups?.secret ?? groups?.bare ?? [match.index, match.index + match[0].length];
    const secret = text.slice(start, end);
    if (accepts(secret, match) && !isPlaceholder(secret) && !isMaskAt(text, start)) yield { what, start, end };
  }
}

/** Code that reads keys names the header, and has no key after it. */
function startsKeyBody(text: string): boolean {
  const [body = ''] = text.split('-----END');
  return (body.match(/[A-Za-z\d+/]{20,}/g) ?? []).some((run) => run.length >= 60 || looksRandom(run));
}

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;

function* privateKeys(text: string): Generator<Found> {
  const begin = new RegExp(KEY_HEADER);
  const close = /-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
  for (let match = begin.exec(text); match; match = begin.exec(text)) {
    if (!startsKeyBody(text.slice(begin.lastIndex, begin.lastIndex + KEY_BODY_WITHIN))) continue;
    close.lastIndex = begin.lastIndex;
    const closing = close.exec(text);
    const end = closing ? close.lastIndex : text.length;
    yield { what: 'a private key', start: match.index, end };
    begin.lastIndex = end;
  }
}

/** As in `mysql -pVALUE` and `curl -u user:VALUE`. */
function* passwordFlags(text: string): Generator<Found> {
  for (const place of flagPlaces(text)) {
    const literal = literalAt(text, place, 'shell');
    const value = literal ? text.slice(literal.start, literal.end) : '';
    if (literal && isRealPassword(value) && !isStandIn(value)) yield { what: 'a password in a command', ...literal };
  }
}

/** A quick pre-check: most text fails it, and then no other pattern is compiled. */
const HINT =
  /A[KSB]IA|ACCA|gh[pousr]_|github_pat|gl[a-z]{2,4}-|xox|xapp|slack|sk-|k_live|k_test|whsec|AIza|GOCSPX|ya29|npm_|eyJ|discord|SG\.|hf_|gsk_|xai-|pypi-|shp|_v1_|lin_api|hvs\.|@|pass|pwd|_pw|sig=|secret|token|key|salt|pepper|auth|credential|bearer|cookie|identified|sudo -/i;

function hasHint(text: string): boolean {
  return HINT.test(text) || (/\s-/.test(text) && PROGRAM_HINT.test(text));
}

function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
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
  return first && { what: first.what, line: lineAt(text, first.start) };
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
  let result = '';
  let done = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (end > done) result += `${text.slice(done, start)}[redacted]`;
    done = Math.max(done, end);
  }
  return (result + text.slice(done)).replace(/(?:\[redacted\]){2,}/g, '[redacted]');
}

/** What may lie between two lines of a key, also where it is written as a string in code. */
const NEXT_KEY_LINE =
  /(?:[\s"',]|\\[nr]|\+(?=\s)|\\(?=\r?\n)|(?:Proc-Type|DEK-Info|Version): [\w,. -]{1,80}){0,200}(?<line>[A-Za-z\d+/=]+)/dy;

/** Only the lines of base64 that follow the header, so that a command which names the header hides nothing. */
function* keyLines(text: string): Generator<Span> {
  const next = NEXT_KEY_LINE;
  for (const header of text.matchAll(KEY_HEADER)) {
    let lines = 0;
    for (next.lastIndex = header.index + header[0].length; ; lines++) {
      const [start = 0, end = 0] = next.exec(text)?.indices?.groups?.line ?? [];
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
