// No pattern here can fail after scanning far past its next possible start, so the work stays linear.

import type { Problem } from '../errors';

interface Shape {
  what: string;
  /** The group named `secret` is the part to hide; without one, the whole match is. */
  pattern: RegExp;
  accepts: (secret: string) => boolean;
}

interface Span {
  what: string;
  start: number;
  end: number;
}

const REFERENCE = /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|#?\{|<|%(?:s$|\(|\w+%$)|\[\w+\]$|[*.x0•…_-]*$)/;
const FILLER = /x{6}|0{12}|example|placeholder|redacted|change_?me|(?:^|[-_])(?:your|here|dummy|x{4})(?:$|[-_])/i;
const STAND_IN_PASSWORD = /^(?:x+|(?:my|your|db)?[-_]?(?:password|passwd|pass|pwd|pw)|(?:api|access)?[-_]?token)$/i;
const PORT_THEN_MORE = /^\d+[?#,;|)\]]/;

function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || FILLER.test(value);
}

function atLeast(length: number): (secret: string) => boolean {
  return (secret) => secret.length >= length;
}

/** Tells a key from a name made of words, such as `sk-learn-pipeline-for-churn`. */
function isRandom(secret: string): boolean {
  return secret.length >= 23 && /[A-Za-z\d]{20}|(?=[a-z]{0,15}[A-Z\d])[A-Za-z\d]{16}/.test(secret);
}

/** A token starts a word, or follows a written-out `\n` or a percent escape. */
function token(what: string, body: RegExp, accepts: Shape['accepts']): Shape {
  return { what, pattern: new RegExp(`(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))${body.source}`, 'dg'), accepts };
}

function knownShapes(): Shape[] {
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
    {
      what: 'a password in a URL',
      pattern: /:\/\/[^\s:/"'`[]*:(?<secret>[^\s/"'`]+)@/dg,
      accepts: (secret) => !STAND_IN_PASSWORD.test(secret) && !PORT_THEN_MORE.test(secret),
    },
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
    { what: 'a credential', pattern: new RegExp(`${name}${assign}[ \\t]*${value}`, 'dgim'), accepts: atLeast(1) },
  ];
}

function* spansOf(text: string, { what, pattern, accepts }: Shape): Generator<Span> {
  for (const match of text.matchAll(pattern)) {
    const groups = match.indices?.groups;
    const [start, end] = groups?.secret ?? groups?.bare ?? [match.index, match.index + match[0].length];
    const secret = text.slice(start, end);
    if (accepts(secret) && !isPlaceholder(secret)) yield { what, start, end };
  }
}

function* privateKeys(text: string): Generator<Span> {
  const begin = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
  const close = /-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
  for (let match = begin.exec(text); match; match = begin.exec(text)) {
    close.lastIndex = begin.lastIndex;
    const closing = close.exec(text);
    const end = closing ? close.lastIndex : text.length;
    const body = text.slice(begin.lastIndex, closing?.index).replace(/\\[nr]|[\s+]/g, '');
    const standIn = closing !== null && body.length < 100 && isPlaceholder(body);
    if (!standIn) yield { what: 'a private key', start: match.index, end };
    begin.lastIndex = end;
  }
}

/** A quick pre-check: most text fails it, and then no other pattern is compiled. */
const HINT =
  /A[KSB]IA|ACCA|gh[pousr]_|github_pat|gl[a-z]{2,4}-|xox|xapp|slack|sk-|k_live|k_test|whsec|AIza|GOCSPX|ya29|npm_|eyJ|access_?key|@|-BEGIN/i;

function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** The first secret-looking thing in the text and its line, counted from 1. Never the secret itself. */
export function findSecret(text: string): { what: string; line: number } | undefined {
  if (!HINT.test(text)) return undefined;
  let first: Span | undefined;
  for (const [span] of [privateKeys(text), ...knownShapes().map((shape) => spansOf(text, shape))]) {
    if (span && (!first || span.start < first.start)) first = span;
  }
  return first && { what: first.what, line: lineAt(text, first.start) };
}

export function secretProblems(field: string, text: string, mend: string): Problem[] {
  const secret = findSecret(text);
  return secret ? [{ rule: 'noSecrets', field, message: `holds what looks like ${secret.what}`, mend }] : [];
}

/** Built on first use, and once: a large diff is redacted line by line. */
let redactable: Shape[] | undefined;

export function redact(text: string): string {
  redactable ??= [...knownShapes(), ...likelyShapes()];
  const spans = [...privateKeys(text), ...redactable.flatMap((shape) => [...spansOf(text, shape)])];
  let result = '';
  let done = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= done) result += `${text.slice(done, start)}[redacted]`;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
