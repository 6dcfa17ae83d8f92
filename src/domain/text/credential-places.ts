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

interface Flag {
  programs: RegExp;
  /** It ends where the value starts. */
  flag: RegExp;
  lead?: RegExp;
}

const USER = /^[^\s:]*:/;
const FLAGS: Flag[] = [
  {
    programs: /\b(?:mysql\w*|mariadb(?:-(?:dump|admin|import|check|backup))?)\s|\b7z[ar]?\s|\b(?:un)?rar\s/,
    flag: /^-p(?!(?:rint\w*|erm|ath|rune)\b)(?=\S)/,
  },
  { programs: /\bcurl\s/, flag: /^(?:-[A-Za-z]{0,6}?[uU] *|--(?:proxy-)?user[ =]+)/, lead: USER },
  { programs: /\b(?:https?|xh)\s/, flag: /^(?:-a +|--auth[ =]+)/, lead: USER },
  { programs: /\b(?:smbclient|rpcclient)\s/, flag: /^(?:-U *|--user[ =]+)/, lead: /^[^\s%]*%/ },
  { programs: /\bsshpass +$|\b(?:docker|podman|helm registry|az|oc|cf|skopeo) login\s/, flag: /^-p */ },
  // A container or a folder is often named `mongo`, and there `-p` gives a port or a project.
  {
    programs: /\bmongo(?:sh|dump|restore|export|import|stat|top|files)\s|(?:^\s*|\/|\bexec .*)mongo\s/,
    flag: /^-p */,
  },
  { programs: /\b(?:cqlsh|cypher-shell|twine)\s/, flag: /^-p */ },
  { programs: /\blftp\s/, flag: /^-u */, lead: /^[^\s,]*,/ },
  { programs: /\bsecretsmanager\s/, flag: /^--secret-string[ =]+(?!["']?(?:\{|file:))/ },
  { programs: /\b(?:redis|valkey)-cli\s/, flag: /^-a +/ },
  { programs: /\b(?:sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip)\s/, flag: /^-P */ },
  { programs: /\bldap[a-z]+\s|\bsecurity add-[a-z-]+\s/, flag: /^-w */ },
  { programs: /\bssh-keygen\s/, flag: /^-[NP] +/ },
  { programs: /\bopenssl\s/, flag: /^(?:-k +|-pass[a-z]* +["']?pass:)/ },
  { programs: /\b(?:keytool|jarsigner)\s/, flag: /^-[a-z]*(?:store|key)pass +/ },
  { programs: /\bhtpasswd\s/, flag: /^-[A-Za-z]*(?:nb|bn)[A-Za-z]* +\S+ +|^-[A-Za-z]*b[A-Za-z]* +\S+ +\S+ +/ },
  { programs: /\bgh secret set\s/, flag: /^(?:-b|--body)[ =]*/ },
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
    for (const { programs, flag, lead } of FLAGS) {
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

function* namedPlaces(text: string): Generator<Place> {
  for (const match of text.matchAll(new RegExp(SETTING_START, 'dgi'))) {
    const separator = match.groups?.separator ?? '';
    const at = match.index + match[0].length;
    const name = nameBefore(text, at - separator.length);
    const role = roleOfSetting(name);
    if (role) yield { at, role, name, separator };
  }
}

interface Phrase extends Pick<Place, 'role' | 'lead'> {
  /** A text without one of these is spared the compiling of `pattern`. */
  words: string[];
  /** It ends where the value starts. */
  pattern: RegExp;
}

const PHRASES: Phrase[] = [
  {
    words: ['identified', 'password '],
    pattern: /\b(?:identified (?:with \w+ )?by|password) +(?=\\?')/gi,
    role: 'password',
  },
  { words: ['password '], pattern: /\b(?:machine|login) \S{1,200}\s{1,40}password +/g, role: 'password' },
  {
    words: ['echo', 'printf'],
    pattern:
      /\b(?:echo +(?:-n +)?|printf +(?:["']?%s(?:\\n)?["']? +)?)(?!["']?%s|-n )(?=[^|\n]{1,200}\| *(?:sudo -[a-z]*S|[^|\n]{0,200}--password-stdin))/g,
    role: 'password',
  },
  { words: ['<<<'], pattern: /(?:\bsudo -[a-z]*S|--password-stdin)[^|;&<\n]{0,200}<<< */g, role: 'password' },
  {
    words: ['password(', 'auth=(', 'basicauth('],
    pattern: /(?:\b(?:set|with)_?password\(|(?:\bauth=|basicauth)\(["'][^"'\n]{0,80}["'], ?)(?=["'])/gi,
    role: 'secret',
  },
  {
    words: ['chpasswd'],
    pattern: /\becho +(?:-n +)?(?=[^|\n]{1,200}\| *(?:sudo )?chpasswd)/g,
    role: 'password',
    lead: USER,
  },
  {
    words: ['authorization', 'bearer'],
    pattern: /\bauthorization\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:bearer|basic|token) +|\bbearer +/gi,
    role: 'secret',
  },
  { words: ['authorization:'], pattern: /\bauthorization: *(?:[a-z-]{3,20} +)?/gi, role: 'key' },
  { words: ['?key=', '&key=', '&sig='], pattern: /[?&](?:key|sig)=/g, role: 'key' },
  { words: ['cookie:'], pattern: /\bcookie: *[\w.-]{1,60}=/gi, role: 'key' },
  {
    words: ['pass', 'token is', 'key is', 'access_key', 'authtoken', 'redis-cli'],
    pattern:
      /(?:\b(?:pass(?:word|phrase)|token|api key) is|\brequirepass|\bredis-cli .{0,200}\bauth|secret_access_key|_authToken) +/gi,
    role: 'secret',
  },
];

/** In a command these words may as well be a search and its file. A message may set them in bold. */
const IN_PROSE: Phrase[] = [
  { words: ['password ', 'password*', 'password:*'], pattern: /\bpassword(?::?\*{1,2}:?)? +/gi, role: 'secret' },
  {
    words: ['token', 'secret', ' key'],
    pattern: /\b(?:token|secret|(?:api|access|secret) key)(?::?\*{0,2}|\*{1,2}:) +(?=[`"']?[\w+/=-]{16})/gi,
    role: 'key',
  },
];

function* urlPlaces(text: string): Generator<Place> {
  for (const match of text.matchAll(/:\/\/[^\s:/"'`[]{0,200}:(?<value>[^\s/"'`]{1,200})@/dg)) {
    const [at = 0, end] = match.indices?.groups?.value ?? [];
    // Before one of these a browser ends the host, so what follows is no password.
    if (!/^\d*[?#\\]/.test(match.groups?.value ?? '')) yield { at, end, role: 'password' };
  }
}

export function* placesIn(text: string, isProse: boolean): Generator<Place> {
  yield* namedPlaces(text);
  yield* flagPlaces(text);
  if (text.includes('://')) yield* urlPlaces(text);
  const lower = text.toLowerCase();
  const phrases = isProse ? [...PHRASES, ...IN_PROSE] : PHRASES;
  for (const { pattern, role, lead } of phrases.filter(({ words }) => words.some((word) => lower.includes(word))))
    for (const match of text.matchAll(pattern)) yield { at: match.index + match[0].length, role, lead };
}
