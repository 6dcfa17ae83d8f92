// The places in a text where a credential can stand: after a name, after a program's flag, or in an address.

import { nameBefore, partsOf, roleOfName, SETTING_START } from './secret-settings';

export interface Place {
  /** Where the value, or the quote that opens it, starts. */
  at: number;
  /**
   * How much the place alone proves. At a `password` even a plain word is one, at a `secret` what a person would choose
   * as one, and at a `key` only what a generator made.
   */
  role: 'password' | 'secret' | 'key';
  /** The setting or variable that takes the value, and what joins the two. */
  name?: string;
  separator?: string;
  /** What must be skipped inside the value, as the user in `user:password`. */
  lead?: RegExp;
  /** Where the value ends, if the place tells. */
  end?: number;
}

/** `flag` ends where the value starts. */
type Flag = [programs: RegExp, flag: RegExp, lead?: RegExp];

const USER = /^[^\s:]*:/;
const FLAGS: Flag[] = [
  [
    /\b(?:mysql\w*|mariadb(?:-(?:dump|admin|import|check|backup))?)\s|\b7z[ar]?\s|\b(?:un)?rar\s/,
    /^-p(?!(?:rint\w*|erm|ath|rune)\b)(?=\S)/,
  ],
  [/\bcurl\s/, /^(?:-[A-Za-z]{0,6}?[uU] *|--(?:proxy-)?user[ =]+)/, USER],
  [/\b(?:https?|xh)\s/, /^(?:-a +|--auth[ =]+)/, USER],
  [/\b(?:smbclient|rpcclient)\s/, /^(?:-U *|--user[ =]+)/, /^[^\s%]*%/],
  [/\bsshpass +$|\b(?:docker|podman|helm registry|az|oc|cf|skopeo) login\s/, /^-p */],
  // A container or a folder is often named `mongo`, and there `-p` gives a port or a project.
  [/\bmongo(?:sh|dump|restore|export|import|stat|top|files)\s|(?:^\s*|\/|\bexec .*)mongo\s/, /^-p */],
  [/\b(?:cqlsh|cypher-shell|twine)\s/, /^-p */],
  [/\blftp\s/, /^-u */, /^[^\s,]*,/],
  [/\bsecretsmanager\s/, /^--secret-string[ =]+(?!["']?(?:\{|file:))/],
  [/\b(?:redis|valkey)-cli\s/, /^-a +/],
  [/\b(?:sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip)\s/, /^-P */],
  [/\bldap[a-z]+\s|\bsecurity add-[a-z-]+\s/, /^-w */],
  [/\bssh-keygen\s/, /^-[NP] +/],
  [/\bopenssl\s/, /^(?:-k +|-pass[a-z]* +["']?pass:)/],
  [/\b(?:keytool|jarsigner)\s/, /^-[a-z]*(?:store|key)pass +/],
  [/\bhtpasswd\s/, /^-[A-Za-z]*(?:nb|bn)[A-Za-z]* +\S+ +|^-[A-Za-z]*b[A-Za-z]* +\S+ +\S+ +/],
  [/\bgh secret set\s/, /^(?:-b|--body)[ =]*/],
];
/** Without one of these, no flag takes a password. */
export const PROGRAM_HINT =
  /mysql|mariadb|7z|rar |curl|https? |xh |client |sshpass|mongo|login|-cli|sqlcmd|bcp |ipmitool|mosquitto|zip |ldap|openssl|keygen|keytool|jarsigner|htpasswd|secret set|security add|cqlsh|cypher-|twine|lftp|secretsmanager/;
/** How far a flag may stand from its program, and the end of a flag from its start. */
const NEAR = 400;

/** The command that `at` lies in, up to there, and without its quoted words. */
export function commandBefore(text: string, at: number): string {
  const near = text.slice(Math.max(0, at - NEAR), at).replace(/\\\r?\n/g, ' ');
  const line = near.slice(near.lastIndexOf('\n') + 1).replace(/'[^']*'|"[^"]*"/g, '_');
  return line.slice(Math.max(...[...';|&'].map((separator) => line.lastIndexOf(separator))) + 1);
}

export function* flagPlaces(text: string): Generator<Place> {
  if (!/\s-/.test(text) || !PROGRAM_HINT.test(text)) return;
  for (const { index } of text.matchAll(/(?<=\s)--?[A-Za-z]/g)) {
    const rest = text.slice(index, index + NEAR);
    for (const [programs, flag, lead] of FLAGS) {
      const found = flag.exec(rest);
      if (found && programs.test(commandBefore(text, index)))
        yield { at: index + found[0].length, role: 'password', lead };
    }
  }
}

/** A name that starts with one of these turns something on or off, as `requirePassword` does. */
const SWITCH = /^(?:is|has|use|verify|check|skip|allow|require|enable|disable|show|hide|ask|need|no)s?$/i;

export function roleOfSetting(name: string): Place['role'] | undefined {
  const role = roleOfName(name);
  return role === 'password' && SWITCH.test(partsOf(name)[0] ?? '') ? 'secret' : role;
}

/** `pattern` ends where the value starts. A text without one of the `words` is spared its compiling. */
type Phrase = [role: Place['role'], words: string[], pattern: RegExp, lead?: RegExp];

const PHRASES: Phrase[] = [
  ['password', ['identified', 'password '], /\b(?:identified (?:with \w+ )?by|password) +(?=\\?')/gi],
  ['password', ['password '], /\b(?:machine|login) \S{1,200}\s{1,40}password +/g],
  [
    'password',
    ['echo', 'printf'],
    /\b(?:echo +(?:-n +)?|printf +(?:["']?%s(?:\\n)?["']? +)?)(?!["']?%s|-n )(?=[^|\n]{1,200}\| *(?:sudo -[a-z]*S|[^|\n]{0,200}--password-stdin))/g,
  ],
  ['password', ['<<<'], /(?:\bsudo -[a-z]*S|--password-stdin)[^|;&<\n]{0,200}<<< */g],
  [
    'secret',
    ['password(', 'auth=(', 'basicauth('],
    /(?:\b(?:set|with)_?password\(|(?:\bauth=|basicauth)\(["'][^"'\n]{0,80}["'], ?)(?=["'])/gi,
  ],
  ['password', ['chpasswd'], /\becho +(?:-n +)?(?=[^|\n]{1,200}\| *(?:sudo )?chpasswd)/g, USER],
  [
    'secret',
    ['authorization', 'bearer'],
    /\bauthorization\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:bearer|basic|token) +|\bbearer +/gi,
  ],
  ['key', ['authorization:'], /\bauthorization: *(?:[a-z-]{3,20} +)?/gi],
  ['key', ['?key=', '&key=', '&sig='], /[?&](?:key|sig)=/g],
  ['key', ['cookie:'], /\bcookie: *[\w.-]{1,60}=/gi],
  [
    'secret',
    ['pass', 'token is', 'key is', 'access_key', 'authtoken', 'redis-cli'],
    /(?:\b(?:pass(?:word|phrase)|token|api key) is|\brequirepass|\bredis-cli .{0,200}\bauth|secret_access_key|_authToken) +/gi,
  ],
];

/** In a command these words may as well be a search and its file. A message may set them in bold. */
const IN_PROSE: Phrase[] = [
  ['secret', ['password ', 'password*', 'password:*'], /\bpassword(?::?\*{1,2}:?)? +/gi],
  [
    'key',
    ['token', 'secret', ' key'],
    /\b(?:token|secret|(?:api|access|secret) key)(?::?\*{0,2}|\*{1,2}:) +(?=[`"']?[\w+/=-]{16})/gi,
  ],
];

const URL_PASSWORD = /:\/\/[^\s:/"'`[]{0,200}:([^\s/"'`]{1,200})@/dg;

export function* placesIn(text: string, isProse: boolean): Generator<Place> {
  for (const match of text.matchAll(new RegExp(SETTING_START, 'gi'))) {
    const separator = match.groups?.separator ?? '';
    const at = match.index + match[0].length;
    const name = nameBefore(text, at - separator.length);
    const role = roleOfSetting(name);
    if (role) yield { at, role, name, separator };
  }
  yield* flagPlaces(text);
  for (const match of text.includes('://') ? text.matchAll(URL_PASSWORD) : []) {
    const [at = 0, end] = match.indices?.[1] ?? [];
    // Before one of these a browser ends the host, so what follows is no password.
    if (!/^\d*[?#\\]/.test(match[1] ?? '')) yield { at, end, role: 'password' };
  }
  const lower = text.toLowerCase();
  const phrases = isProse ? [...PHRASES, ...IN_PROSE] : PHRASES;
  for (const [role, , pattern, lead] of phrases.filter(([, words]) => words.some((word) => lower.includes(word))))
    for (const match of text.matchAll(pattern)) yield { at: match.index + match[0].length, role, lead };
}
