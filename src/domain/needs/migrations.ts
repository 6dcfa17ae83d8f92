// What the common migration frameworks call things.
import type { Finding, Passage } from './sql';

const MIGRATION_PATH =
  /(?:^|\/)(?:\w*migrations?|migrate|alembic|changelogs?|evolutions)\/|changelog[\w.-]*\.(?:xml|ya?ml|json)$/i;
const DOWN_FILE = /(?:^|[/._-])(?:down|rollback|undo)\.sql$|(?:^|\/)U\d[\d._]*__[^/]*\.sql$/;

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

const patternOf = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');
const PATTERNS = {
  code: patternOf(DROPS),
  prose: patternOf([...DROPS, DROPS_BY_NAME]),
  migration: patternOf([...DROPS, DROPS_BY_NAME, DROPS_IN_MIGRATION]),
};

export function isMigration(path: string): boolean {
  return MIGRATION_PATH.test(path);
}

export function isDownFile(path: string): boolean {
  return DOWN_FILE.test(path);
}

export function* frameworkDrops({ text, language }: Passage, inMigration = false): Generator<Finding> {
  // Most text has none of the verbs, and is spared the time to compile the rest.
  if (!/drop|remove|delete|clear|truncate/i.test(text)) return;
  const pattern = PATTERNS[inMigration ? 'migration' : language === 'prose' ? 'prose' : 'code'];
  for (const { 0: call, index } of text.matchAll(pattern)) {
    yield {
      name: call
        .replace(/[ (]+:\w$|\($/, '')
        .replace(/\s+/g, ' ')
        .trim(),
      index,
    };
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
