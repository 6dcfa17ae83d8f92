import type { Kind } from '../../../schemas/need';
import { firstAdded, type Hunk, hunksOf, PROSE_FILE, SQL_FILE, wholeFile } from './added-code';
import { destructions } from './destruction';
import { isTranslation } from './file-types';
import { frameworkDrops, isDownFile, isMigration, startsUpStep } from './migrations';
import { namesMoney, onlyShowsMoney } from './money';
import { insideProject } from './schema-paths';
import { destructiveStatements, type Finding, type Passage, tableStatements } from './sql';

export interface WholeAsk {
  kind: Kind;
  title: string;
  why: string;
  note: string;
  options: { label: string; consequence: string }[];
  /** Every path here is absolute. */
  files: { path: string; diff: string }[];
  projectRoot: string;
  /** A file as it is before its diff. Only a new ask has its files at hand. */
  textOf?: (path: string) => string | undefined;
}

/** Each is a reason, worded to follow "because". */
export interface Hazards {
  destroys: string | undefined;
  spends: string | undefined;
  changesSchema: string | undefined;
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|e2e|__tests__|__mocks__|__fixtures__|fixtures|testdata|\w+\.Tests?)\//;
const TEST_NAME = /(?:[._](?:test|spec)|[a-z]Tests?)\.\w+$|(?:^|\/)(?:test_[^/]+|tests|conftest)\.py$/;
const SCRIPT = /\.(?:sh|bash|zsh|ps1|bat|tf)$/;
/** A program's messages, which quote commands as its docs do. */
const CATALOGUE = /\.pot?$/i;
const BLOCK_MARK = /\/\*|\*\/|<!--|-->|^=(?:begin|end)/;

/** A test runs on a database of its own. A script beside it may not, and a migration may be named for an A/B test. */
function isTest(path: string): boolean {
  if (path.startsWith('/') || SCRIPT.test(path)) return false;
  return TEST_FOLDER.test(path) || (TEST_NAME.test(path) && !isMigration(path) && !SQL_FILE.test(path));
}

function* drops(passage: Passage, inMigration = false): Generator<Finding> {
  yield* destructions(passage);
  yield* frameworkDrops(passage, inMigration);
}

/** The step or the comment that a hunk lies in may begin above it, so there the whole file is read. */
function hunksToRead({ path, diff }: WholeAsk['files'][number], hasSteps: boolean, ask: WholeAsk): Hunk[] {
  const hunks = hunksOf(diff);
  const removesMark = hunks.some(({ lines }) =>
    lines.some(({ kind, text }) => kind === 'removed' && BLOCK_MARK.test(text)),
  );
  const before = hasSteps || removesMark ? ask.textOf?.(path) : undefined;
  return before === undefined ? hunks : [wholeFile(hunks, before)];
}

/** The folders above a project say nothing of its files, and a migration may be named for a language. */
function isTranslationIn({ projectRoot }: WholeAsk, path: string): boolean {
  const name = insideProject(path, projectRoot) ?? path.slice(path.lastIndexOf('/') + 1);
  return isTranslation(name) && !isMigration(name);
}

function fileHazards(file: WholeAsk['files'][number], ask: WholeAsk): Partial<Hazards> {
  const { path } = file;
  const shown = insideProject(path, ask.projectRoot) ?? path;
  if (PROSE_FILE.test(path) || isTest(shown)) return {};
  const inMigration = isMigration(shown);
  const hasSteps = inMigration || SQL_FILE.test(path);
  const hunks = hunksToRead(file, hasSteps, ask);
  const about = { path, isTranslation: isTranslationIn(ask, path) };
  const added = (
    among: Hunk[],
    find: (passage: Passage) => Iterable<Finding>,
    skipsDownSteps = false,
  ): string | undefined => {
    for (const hunk of among) {
      const name = firstAdded(hunk, { ...about, find, skipsDownSteps });
      if (name) return `${shown} adds ${name}`;
    }
    return undefined;
  };
  // A stored `schema` was judged with the file at hand, where its hunk does not show the step. A migration is not
  // plain, so nothing is applied on that trust.
  const wasJudged = ({ start, lines }: Hunk): boolean =>
    !ask.textOf && ask.kind === 'schema' && inMigration && start > 0 && !lines.some(({ text }) => startsUpStep(text));
  const forward = isDownFile(shown) ? [] : hunks.filter((hunk) => !wasJudged(hunk));
  return {
    destroys: added(
      forward,
      CATALOGUE.test(path) ? destructiveStatements : (each) => drops(each, inMigration),
      hasSteps,
    ),
    changesSchema:
      added(hunks, tableStatements) ?? (inMigration ? added(hunks, (passage) => drops(passage, true)) : undefined),
  };
}

type Field = [name: string, text: string];

function destructionNamed(
  [name, prose]: Field,
  about: Pick<Passage, 'isInterface' | 'isTranslation'>,
): string | undefined {
  const [found] = drops({ text: prose.replace(/[ \t]{2,}|\t/g, ' '), language: 'prose', ...about });
  return found && `${name} names ${found.name}`;
}

function spendingNamed(fields: Field[], { files }: WholeAsk): string | undefined {
  const field = fields.find(([, text]) => namesMoney(text) && !(files.length > 0 && onlyShowsMoney(text)));
  return field && `${field[0]} names an amount of money`;
}

/** What an ask destroys, spends or changes in a schema, by all of its text and its diffs. */
export function hazardsOf(ask: WholeAsk): Hazards {
  const options = ask.options.flatMap(({ label, consequence }): Field[] => [
    ['an option', label],
    ['an option', consequence],
  ]);
  const fields: Field[] = [['the note', ask.note], ['the title', ask.title], ['the why', ask.why], ...options];
  const isInterface = fields.some(([, text]) => /\b(?:button|label|caption|tooltip)s?\b/i.test(text));
  const onlyTranslates = ask.files.length > 0 && ask.files.every(({ path }) => isTranslationIn(ask, path));
  const files = ask.files.map((file) => fileHazards(file, ask));
  return {
    destroys:
      files.find(({ destroys }) => destroys)?.destroys ??
      fields.map((field) => destructionNamed(field, { isInterface, isTranslation: onlyTranslates })).find(Boolean),
    // These kinds describe an obstacle, such as a limit in dollars. Only what they offer to do can spend.
    spends: spendingNamed(['quota', 'credential', 'constraint'].includes(ask.kind) ? options : fields, ask),
    changesSchema: files.find(({ changesSchema }) => changesSchema)?.changesSchema,
  };
}
