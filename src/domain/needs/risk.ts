import type { Config } from '../../../schemas/config';
import type { Impact, Kind, Need } from '../../../schemas/need';
import { plural } from '../text/words';
import { firstAdded, type Hunk, hunksOf, PROSE_FILE, SQL_FILE, wholeFile } from './added-code';
import { destructions } from './destruction';
import { isTranslation } from './file-types';
import { namesMoney, onlyShowsMoney } from './money';
import { insideProject, schemaPathReason } from './schema-paths';
import {
  destructiveStatements,
  type Finding,
  frameworkDrops,
  isDownFile,
  isMigration,
  type Passage,
  startsUpStep,
  tableStatements,
} from './sql';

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
interface Hazards {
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

/**
 * What a test drops is its own database. A script in a test folder is no test, nor is a migration named for an A/B
 * test.
 */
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

/** Only the path inside the project is looked at. A migration is no translation, even if it is named for a language. */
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
  // A hunk in the middle of a migration may not show whether it is in the up step. `add` read the whole file, so a
  // stored kind of `schema` is believed here. That is safe, as only the person's ruling applies a migration.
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

export interface RiskInput extends WholeAsk {
  files: { path: string; diff: string; changedLines: number }[];
  /** Files that the diff deletes and git could not restore. */
  unrestorable: string[];
}

type RiskSettings = Config['impact'] & Pick<Config, 'schemaPaths'>;

export interface Risk {
  kind: Kind;
  reversible: boolean;
  impact: Impact;
  raisedBecause: string | undefined;
  irreversibleBecause: string | undefined;
  impactBecause: string;
}

/** What a stored need would destroy or spend. Its own `reversible` may be another tool's, or older than an edit by hand. */
export function destructionIn({ kind, title, why, evidence, options, pane }: Need): string | undefined {
  const { destroys, spends } = hazardsOf({ kind, title, why, options, ...evidence, projectRoot: pane.cwd });
  return destroys ?? spends;
}

function lossReason({ unrestorable: [lost], projectRoot }: RiskInput): string | undefined {
  return lost && `git could not restore ${insideProject(lost, projectRoot) ?? lost}`;
}

function schemaFileReason({ files, projectRoot }: RiskInput, { schemaPaths }: RiskSettings): string | undefined {
  const inside = files.flatMap(({ path }) => insideProject(path, projectRoot) || []);
  return inside.map((path) => schemaPathReason(path, schemaPaths)).find(Boolean);
}

function raise(input: RiskInput, settings: RiskSettings, hazards: Hazards): [Kind, because?: string] {
  const { kind } = input;
  if (kind !== 'choice' && kind !== 'edit' && kind !== 'schema') return [kind];
  if (hazards.destroys) return ['irreversible', hazards.destroys];
  if (hazards.spends) return ['spend', hazards.spends];
  if (kind === 'schema') return [kind];
  const schema = schemaFileReason(input, settings) ?? hazards.changesSchema;
  if (schema) return ['schema', schema];
  return kind === 'choice' && input.files.length > 0 ? ['edit', 'it has files'] : [kind];
}

function impactOf(
  kind: Kind,
  reversible: boolean,
  input: RiskInput,
  settings: RiskSettings,
): [Impact, because: string] {
  const files = input.files.length;
  const lines = input.files.reduce((sum, file) => sum + file.changedLines, 0);
  const over = (count: number, limit: number, unit: string): string =>
    `it changes ${plural(count, unit)}, over ${limit}`;
  if (!reversible) return ['high', 'it is not reversible'];
  if (files > settings.highFiles) return ['high', over(files, settings.highFiles, 'file')];
  if (lines > settings.highLines) return ['high', over(lines, settings.highLines, 'line')];
  if (kind === 'schema' || kind === 'credential' || kind === 'constraint') return ['medium', `it is a ${kind} need`];
  if (files > settings.mediumFiles) return ['medium', over(files, settings.mediumFiles, 'file')];
  if (lines > settings.mediumLines) return ['medium', over(lines, settings.mediumLines, 'line')];
  return ['low', files === 0 ? 'it is reversible and changes no file' : 'it is a small, reversible change'];
}

function irreversibleKind(kind: Kind): string | undefined {
  if (kind === 'spend') return 'it spends money';
  return kind === 'irreversible' ? 'it is declared irreversible' : undefined;
}

/** Derives reversibility and impact. The evidence can raise the declared kind, but never lower it. */
export function assessRisk(input: RiskInput, settings: RiskSettings): Risk {
  const hazards = hazardsOf(input);
  const destroys = hazards.destroys ?? lossReason(input);
  const [kind, raisedBecause] = raise(input, settings, { ...hazards, destroys });
  const irreversibleBecause = destroys ?? irreversibleKind(kind) ?? hazards.spends;
  const reversible = irreversibleBecause === undefined;
  const [impact, impactBecause] = impactOf(kind, reversible, input, settings);
  return { kind, reversible, impact, raisedBecause, irreversibleBecause, impactBecause };
}

export function atLeastMedium(risk: Risk, impactBecause: string): Risk {
  return risk.impact === 'high' ? risk : { ...risk, impact: 'medium', impactBecause };
}
