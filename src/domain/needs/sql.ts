/** `language` decides whether lower-case keywords count as SQL: `delete from` is also English. */
export interface Passage {
  text: string;
  language: 'sql' | 'code' | 'prose';
  /** A page or a component, where a phrase in capitals is most likely a label. */
  isInterface?: boolean;
  /** A translation file, or the words of an ask that changes nothing else. */
  isTranslation?: boolean;
  inMigration?: boolean;
}

export interface Finding {
  name: string;
  index: number;
}

export function findings({ text }: Passage, pattern: RegExp, name: string): Finding[] {
  return Array.from(text.matchAll(pattern), ({ index }) => ({ name, index }));
}

/** How far past its keywords a statement is read. The bound keeps the work linear. */
const REACH = 400;

const NAME =
  /(?:if\s+(?:not\s+)?exists\s+|only\s+)?(?:["`[]?[\w$%{}#]{1,64}["`\]]?\.){0,2}(?:["`[][\w$]{1,64}["`\]]|[\w$%{}#]{1,64})/
    .source;
const ENGLISH =
  /^\s+(?:the|an?|this|that|these|those|my|your|our|their|its|it|here|there|of|in|to|for|from|and|or|is|support|cells?|rows?|headers?|widths?|names?|layout|view|borders?|sorting|filters?|styles?|styling|padding|titles?|labels?|text|resizing|validation|prefix(?:es)?)(?![\w;])/i;
const CLOSED = new RegExp(
  `^\\s+${NAME}\\s*(?:;|(?:cascade|restrict|returning|restart)\\b)|^\\s+if\\s+(?:not\\s+)?exists\\b`,
  'i',
);
const SHAPED = new RegExp(`^\\s+${NAME}(?: ?["'\`]|\\s*\\(|\\s+(?:add|drop|alter|rename|modify|as\\s+select)\\b)`, 'i');
const ENDS_LINE = new RegExp(`^\\s+(?:${NAME}[ \\t]*(?:,|\\r?\\n|$)|["'\`]\\s*\\+)`, 'i');

const LABEL_TEXT = /^ (?:[A-Z]+|[A-Z][a-z]+)(?![\w;(]|\.\w)/;
const LABEL_WORDS =
  /button|btn|label|caption|title|tooltip|heading|menu|wording|message|\b(?:says?|reads?|rename|copy|t\(|_\()|text(?!\()/i;
const DATABASE_WORDS =
  /sql|query|exec|\b(?:run|runs|raw|db|database|prod|production|cursor|conn|prepare|statement|rows)\b|<delete/i;

/** Whether capitals are words for a person, as "DELETE FROM CART" is on a button. Something near must show it. */
function isLabel({ text, language, isInterface, isTranslation }: Passage, index: number, tail: string): boolean {
  // In a translation file, keys such as "label" and "message" stand beside every value.
  if (language === 'sql' || (isTranslation && language === 'code') || !LABEL_TEXT.test(tail)) return false;
  const before = text.slice(Math.max(0, index - 100), index);
  if (isInterface && />\s*$/.test(before) && /^[A-Za-z\s?!]*</.test(tail)) return true;
  const near = before + (language === 'prose' ? tail.slice(0, 60) : '');
  if (DATABASE_WORDS.test(near)) return false;
  return isInterface === true || LABEL_WORDS.test(near) || /^ (?:THE|YOUR|MY|THIS) /.test(tail);
}

/** Words or a placeholder, where SQL would have a table's name. */
const INTERFACE_TEXT = /^ (?:(?:[A-Z]+|[A-Z][a-z]+)(?![\w;(]|\.\w)|[{%$:])/;
/** In lower case, only the noun tells "delete from cart" from "delete from users". */
const INTERFACE_NOUN = /^ (?:cart|basket|bag|(?:wish|play|watch)?list|favou?rites|library|device|album)(?![\w;(]|\.\w)/;
const GOES_ON_AS_SQL = /^\s+\S{1,130}\s+(?:where|using|limit|add|drop|alter|rename|modify)\b|^\s+\w+\s*\(\s*\w+ [a-z]/i;
/** With no name after them, the keywords are no statement. */
const ENDS_VALUE = /^(?:[?!…]|\.{3}|<\/|["'](?! ?[+.])|\s*$|\n\s*[\w.-]+ ?[:=])/;
const STATEMENT_KEY = /sql|query|queries|statement|stmt|exec|migrat|(?<![a-z])(?:db|database)(?![a-z])/i;

/** The start of the entry that contains `index`, after the keys that enclose it. The entries beside it say nothing of it. */
function entryBefore(text: string, index: number): string {
  const lines = text.slice(Math.max(0, index - REACH), index).split('\n');
  const own = lines.pop() ?? '';
  const keys = [own.split(/["'],\s*(?=["'])/).at(-1)];
  let depth = own.search(/\S|$/);
  for (const line of lines.reverse()) {
    const indent = line.search(/\S/);
    if (indent === -1 || indent >= depth) continue;
    keys.unshift(line);
    depth = indent;
  }
  return keys.join('\n');
}

/** Whether a phrase in a translation is words for a person. A key such as `sql`, or SQL's own syntax, says otherwise. */
function isTranslated({ text, language }: Passage, keywords: string, index: number, tail: string): boolean {
  const entry = language === 'prose' ? text.slice(Math.max(0, index - 100), index + 100) : entryBefore(text, index);
  if ((language === 'prose' ? DATABASE_WORDS : STATEMENT_KEY).test(entry) || /\w\(\s*["'`]$/.test(entry)) return false;
  if (CLOSED.test(tail) || GOES_ON_AS_SQL.test(tail)) return false;
  if (ENDS_VALUE.test(tail) || ENGLISH.test(tail)) return true;
  if (!/from$/i.test(keywords)) return false;
  return keywords === keywords.toLowerCase() ? INTERFACE_NOUN.test(tail) : INTERFACE_TEXT.test(tail);
}

function isSql(keywords: string, tail: string, { language, isTranslation }: Passage): boolean {
  if (language === 'sql' || keywords === keywords.toUpperCase()) return true;
  if (ENGLISH.test(tail)) return false;
  if (CLOSED.test(tail)) return true;
  if (language === 'prose') return !/from$/i.test(keywords) || SHAPED.test(tail) || /^\s+[a-z]+[_.][a-z]/i.test(tail);
  // "Delete from cart" on a button starts with a capital, as SQL rarely does.
  if (keywords !== keywords.toLowerCase()) return false;
  return SHAPED.test(tail) || ENDS_LINE.test(tail) || (isTranslation === true && /^ \w+<\//.test(tail));
}

const ALWAYS = /^where\s+(?:1\s*=\s*1|true|1)\s*(?:[;"'`]|<\/|$)/i;

/** Whether a WHERE belongs to this DELETE, perhaps on a later line or in the next piece of a joined string. */
function hasWhere(tail: string): boolean {
  const where = tail.search(/(?:\b|(?<=\\n))where\b/i);
  if (where === -1 || ALWAYS.test(tail.slice(where))) return false;
  const between = tail.slice(0, where).replace(/\$\{[^{}]*\}/g, 'name');
  if (/;|\b(?:delete\s+from|without|no)\b/i.test(between)) return false;
  if (/\b(?:using|join)\b/i.test(between)) return true;
  return !/\)|\.\s+$|\b(?:select|update|insert)\s/i.test(between) && (between.match(/\w+/g)?.length ?? 0) <= 8;
}

function* statements(passage: Passage, keywords: RegExp): Generator<Finding> {
  for (const { 0: written, index } of passage.text.matchAll(keywords)) {
    const tail = passage.text.slice(index + written.length, index + written.length + REACH);
    if (!isSql(written, tail, passage) || isLabel(passage, index, tail)) continue;
    if (passage.isTranslation && isTranslated(passage, written, index, tail)) continue;
    const name = written.toUpperCase().replace(/\s+/g, ' ');
    if (name !== 'DELETE FROM') yield { name, index };
    else if (!hasWhere(tail)) yield { name: 'DELETE FROM without WHERE', index };
  }
}

/** The forms that leave out TABLE or COLUMN. A bare `truncate` outside a SQL file is a CSS class or a function. */
function* shortForms(passage: Passage): Generator<Finding> {
  const { text, language } = passage;
  const truncates =
    language === 'sql'
      ? /\btruncate(?<=(?:^|;)[ \t]{0,80}truncate)\s+["`\w]/gim
      : /\bTRUNCATE[ \t]+(?:["`]?[a-z]|[A-Z_]{1,64}(?:;| CASCADE| (?:in|on) ))|\btruncate [\w.]{1,64}(?: cascade|;["'`])/g;
  yield* findings(passage, truncates, 'TRUNCATE');
  const drops =
    /\balter\s+table\s+(?:if\s+exists\s+|only\s+)?\S{1,130}\s+drop\s+(?!constraint|index|key|primary|foreign|check|default)["`\w]/gi;
  for (const { 0: found, index } of text.matchAll(drops))
    yield { name: 'DROP COLUMN', index: index + found.length - 1 };
  if (language !== 'prose') return;
  const inWords =
    /\b(?:drop|wipe|truncate) the [\w`"']{1,64} (?:table|database)(?=[.?!,;]|$| (?:in|on|from|now|and)\b)/gi;
  yield* findings(passage, inWords, 'the loss of a table or database');
}

/** An UPDATE lists its columns before its WHERE, so it is read further than other statements. */
const UPDATE_REACH = 2000;

/** Whether the UPDATE that these assignments belong to has a WHERE. One in a subquery or a value is not its own. */
function limitsRows(assignments: string): boolean {
  const text = assignments.replace(/=\s*'[^'\n]*'/g, '=');
  const marks = /[();]|(?:\b|(?<=\\n))(?:where|(?:select|update|insert|delete|without|no where)\b)/gi;
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(marks)) {
    if (mark === '(') depth++;
    else if (mark === ')' && depth > 0) depth--;
    else if (depth === 0) return /^where$/i.test(mark) && !ALWAYS.test(text.slice(index));
  }
  return false;
}

function* updatesOfEveryRow({ text }: Passage): Generator<Finding> {
  if (!/\sset\s/i.test(text)) return;
  const update = `(?:\\b|(?<=\\\\n))update\\s+${NAME}(?:\\s+(?:as\\s+)?\\w{1,64})??\\s+set\\s+${NAME}\\s*[-+]?=`;
  for (const { 0: found, index } of text.matchAll(new RegExp(update, 'gi'))) {
    const assignments = index + found.length - 1;
    if (!limitsRows(text.slice(assignments, assignments + UPDATE_REACH))) yield { name: 'UPDATE without WHERE', index };
  }
}

export function* destructiveStatements(passage: Passage): Generator<Finding> {
  // Most text has none of the verbs, and is spared the time to compile the rest.
  if (!/drop|truncate|delete|wipe|update/i.test(passage.text)) return;
  const keywords =
    /(?:\b|(?<=\\n))(?:drop\s+(?:table|column|database|schema|keyspace|partition|owned\s+by)|truncate\s+table|delete\s+from)(?![\w-])/gi;
  yield* statements(passage, keywords);
  yield* updatesOfEveryRow(passage);
  yield* shortForms(passage);
}

export function tableStatements(passage: Passage): Iterable<Finding> {
  const keywords =
    /(?:\b|(?<=\\n))(?:create\s+(?:or\s+replace\s+)?(?:(?:temp|temporary|unlogged|virtual|external)\s+)?|alter\s+)table(?![\w-])/gi;
  return statements(passage, keywords);
}

// What the common migration frameworks call things.

export const MIGRATION_PATH =
  /(?:^|\/)(?:\w*migrations?|migrate|alembic|changelogs?|evolutions)\/|changelog[\w.-]*\.(?:xml|ya?ml|json)$/i;
export const DOWN_FILE = /(?:^|[/._-])(?:down|rollback|undo)\.sql$|(?:^|\/)U\d[\d._]*__[^/]*\.sql$/;

/** Calls that mean nothing else, wherever they stand. */
const DROPS = [
  /\b(?:drop_(?:join_)?table|remove_(?:columns?|reference|belongs_to))[ (]+:\w/, // Rails
  /\bmigrations\.(?:DeleteModel|RemoveField)\b/, // Django
  /\b(?:op|batch_op)\.drop_(?:table|column)\b|\.drop_all\(/, // Alembic, SQLAlchemy
  /\b(?:schema|queryInterface|queryRunner|migrationBuilder|pgm|Migrator\(\))\s{0,40}\.(?:[dD]rop(?:Table|Column|Schema|AllTables)\w*|removeColumn|clearTable)\b/,
  /\bSchema::drop\w*|\$table->drop(?:Columns?|Timestamps|SoftDeletes|Morphs|ConstrainedForeignId)\b/, // Laravel
  /\bdrop(?:_if_exists)?[ (]table\(/, // Ecto
];
/** Words that a spreadsheet or a grid also has, and so count only in a migration or a sentence. */
const DROPS_BY_NAME =
  /\b(?:drop_(?:join_)?table|drop_columns?|remove_(?:columns?|reference|belongs_to|timestamps)|DeleteModel|RemoveField|[dD]rop(?:Table(?:IfExists)?|Columns?|Schema|Collection|IfExists))\b/;
const DROPS_IN_MIGRATION =
  /\bremoveColumn\b|\bt\.remove(?:_references)?[ (]|^[ \t]*remove(?:_if_exists)?[ (]:\w|\.(?:drop|truncate)\(/;

export function* frameworkDrops({ text, language, inMigration }: Passage): Generator<Finding> {
  // Most text has none of the verbs, and is spared the time to compile the rest.
  if (!/drop|remove|delete|clear|truncate/i.test(text)) return;
  const calls = [...DROPS];
  if (inMigration || language === 'prose') calls.push(DROPS_BY_NAME);
  if (inMigration) calls.push(DROPS_IN_MIGRATION);
  for (const { 0: call, index } of text.matchAll(new RegExp(calls.map(({ source }) => source).join('|'), 'gm'))) {
    const name = call.replace(/[ (]+:\w$|\($/, '').replace(/\s+/g, ' ');
    yield { name: name.trim(), index };
  }
}

/** goose, sql-migrate, dbmate, Play and MyBatis divide a file with comments. */
const MARKER =
  /^\s*(?:--|#)[ -]*(?:\+goose |\+migrate |migrate:|!|\/\/ ?@)?(up|down|undo)s?(?: migration| \w+:\w+| notransaction)?\s*$/i;
const stepHead = (names: string): RegExp =>
  new RegExp(
    `\\b(?:def|function|func|fn|void|const|async|exports\\.|dir\\.|direction\\.) ?(?:self\\.)?(?:${names})(?:\\d\\w*|_\\w+|(?<=[a-z])[A-Z]\\w*)?\\b|^\\s*(?:public |- )?["<]?(?:${names})"?\\s?(?:[:>]|\\(.*\\{\\s*$|=)`,
  );
const DOWN = stepHead('[dD]own|downgrade|backwards?|reverse|rollback');
const UP = stepHead('[uU]p|upgrade|change|forwards?');
const REVERSE_SQL = /^\s*reverse_sql ?=/;
const LONGEST_HEAD = 400;

/** Django's down step may share a line with its up step. */
export function isReverseSql(text: string, index: number): boolean {
  return /reverse_sql ?= ?\[?["']+$/.test(text.slice(Math.max(0, index - 20), index));
}

export function startsUpStep(line: string): boolean {
  return line.length <= LONGEST_HEAD && (UP.test(line) || MARKER.exec(line)?.[1]?.toLowerCase() === 'up');
}

/** For each line, whether it belongs to a down step. `code` is `lines` with the comments blanked. */
export function downSteps(lines: string[], code: string[]): boolean[] {
  let marked = false;
  let step: { indent: number; hasBody: boolean } | undefined;
  return code.map((line, at) => {
    const written = lines[at] ?? '';
    const marker = written.length <= LONGEST_HEAD ? MARKER.exec(written)?.[1] : undefined;
    if (marker) marked = marker.toLowerCase() !== 'up';
    const indent = line.search(/\S/);
    if (indent === -1) return marked;
    if (startsUpStep(line)) {
      step = undefined;
      return marked;
    }
    if (step && indent > step.indent) step.hasBody = true;
    else if (step && !/^\s*(?:\{|\).*[{:]\s*$)/.test(line.slice(0, LONGEST_HEAD))) {
      if (step.hasBody || /^\s*(?:\}|end\b|def |<\/)/.test(line)) step = undefined;
    }
    if (step || line.length > LONGEST_HEAD || !(DOWN.test(line) || REVERSE_SQL.test(line))) return marked || !!step;
    if (!/(?:[;,}]|\bend|<\/rollback>)$/.test(line.trimEnd())) step = { indent, hasBody: /=>.*\)$/.test(line) };
    return true;
  });
}
