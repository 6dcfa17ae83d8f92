import type { Config } from '../../../schemas/config';
import type { Impact, Kind, Need } from '../../../schemas/need';
import { plural } from '../text/words';
import { firstAdded, type Hunk, hunksOf, PROSE_FILE, type Search, SQL_FILE, wholeFile } from './added-code';
import { destructions } from './destruction';
import { isTranslation } from './file-types';
import { namesMoney, onlyShowsMoney } from './money';
import { insideProject, schemaPathReason } from './schema-paths';
import { DOWN_FILE, destructiveStatements, MIGRATION_PATH, startsUpStep, tableStatements } from './sql';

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
type Hazards = Record<'destroys' | 'spends' | 'changesSchema', string | undefined>;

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
  return TEST_FOLDER.test(path) || (TEST_NAME.test(path) && !MIGRATION_PATH.test(path) && !SQL_FILE.test(path));
}

/** Only the path inside the project is looked at. A migration is no translation, even if it is named for a language. */
function isTranslationIn({ projectRoot }: WholeAsk, path: string): boolean {
  const name = insideProject(path, projectRoot) ?? path.slice(path.lastIndexOf('/') + 1);
  return isTranslation(name) && !MIGRATION_PATH.test(name);
}

function fileHazards(path: string, diff: string, ask: WholeAsk): Partial<Hazards> {
  const shown = insideProject(path, ask.projectRoot) ?? path;
  if (PROSE_FILE.test(path) || isTest(shown)) return {};
  const inMigration = MIGRATION_PATH.test(shown);
  const hasSteps = inMigration || SQL_FILE.test(path);
  const own = hunksOf(diff);
  const removesMark = own.some(({ lines }) =>
    lines.some(({ kind, text }) => kind === 'removed' && BLOCK_MARK.test(text)),
  );
  // The step or the comment that a hunk lies in may begin above it, so there the whole file is read.
  const before = hasSteps || removesMark ? ask.textOf?.(path) : undefined;
  const hunks = before === undefined ? own : [wholeFile(own, before)];
  const about = { path, inMigration, isTranslation: isTranslationIn(ask, path) };
  const added = (among: Hunk[], find: Search['find'], skipsDownSteps = false): string | undefined => {
    const name = firstAdded(among, { ...about, find, skipsDownSteps });
    return name && `${shown} adds ${name}`;
  };
  // A hunk in the middle of a migration may not show whether it is in the up step. `add` read the whole file, so a
  // stored kind of `schema` is believed here. That is safe, as only the person's ruling applies a migration.
  const wasJudged = ({ start, lines }: Hunk): boolean =>
    !ask.textOf && ask.kind === 'schema' && inMigration && start > 0 && !lines.some(({ text }) => startsUpStep(text));
  const forward = DOWN_FILE.test(shown) ? [] : hunks.filter((hunk) => !wasJudged(hunk));
  return {
    destroys: added(forward, CATALOGUE.test(path) ? destructiveStatements : destructions, hasSteps),
    changesSchema: added(hunks, tableStatements) ?? (inMigration ? added(hunks, destructions) : undefined),
  };
}

type Field = [name: string, text: string];

/** What an ask destroys, spends or changes in a schema, by all of its text and its diffs. */
export function hazardsOf(ask: WholeAsk): Hazards {
  const options = ask.options.flatMap(({ label, consequence }): Field[] => [
    ['an option', label],
    ['an option', consequence],
  ]);
  const fields: Field[] = [['the note', ask.note], ['the title', ask.title], ['the why', ask.why], ...options];
  const isInterface = fields.some(([, text]) => /\b(?:button|label|caption|tooltip)s?\b/i.test(text));
  const hasFiles = ask.files.length > 0;
  const onlyTranslates = hasFiles && ask.files.every(({ path }) => isTranslationIn(ask, path));
  const destructionNamed = ([name, prose]: Field): string | undefined => {
    const text = prose.replace(/[ \t]{2,}|\t/g, ' ');
    const [found] = destructions({ text, language: 'prose', isInterface, isTranslation: onlyTranslates });
    return found && `${name} names ${found.name}`;
  };
  // These kinds describe an obstacle, such as a limit in dollars. Only what they offer to do can spend.
  const maySpend = ['quota', 'credential', 'constraint'].includes(ask.kind) ? options : fields;
  const spending = maySpend.find(([, text]) => namesMoney(text) && !(hasFiles && onlyShowsMoney(text)));
  const files = ask.files.map(({ path, diff }) => fileHazards(path, diff, ask));
  return {
    destroys: files.find(({ destroys }) => destroys)?.destroys ?? fields.map(destructionNamed).find(Boolean),
    spends: spending && `${spending[0]} names an amount of money`,
    changesSchema: files.find(({ changesSchema }) => changesSchema)?.changesSchema,
  };
}

interface RiskInput extends WholeAsk {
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

function raise(input: RiskInput, settings: RiskSettings, hazards: Hazards): [Kind, because?: string] {
  const { kind } = input;
  if (kind !== 'choice' && kind !== 'edit' && kind !== 'schema') return [kind];
  if (hazards.destroys) return ['irreversible', hazards.destroys];
  if (hazards.spends) return ['spend', hazards.spends];
  if (kind === 'schema') return [kind];
  const inside = input.files.flatMap(({ path }) => insideProject(path, input.projectRoot) || []);
  const schema =
    inside.map((path) => schemaPathReason(path, settings.schemaPaths)).find(Boolean) ?? hazards.changesSchema;
  if (schema) return ['schema', schema];
  return kind === 'choice' && input.files.length > 0 ? ['edit', 'it has files'] : [kind];
}

/** Of a change that is reversible. */
function impactOf(kind: Kind, input: RiskInput, settings: RiskSettings): [Impact, because: string] {
  const files = input.files.length;
  const lines = input.files.reduce((sum, file) => sum + file.changedLines, 0);
  const over = (count: number, limit: number, unit: string): string =>
    `it changes ${plural(count, unit)}, over ${limit}`;

  if (files > settings.highFiles) return ['high', over(files, settings.highFiles, 'file')];
  if (lines > settings.highLines) return ['high', over(lines, settings.highLines, 'line')];
  if (kind === 'schema' || kind === 'credential' || kind === 'constraint') return ['medium', `it is a ${kind} need`];
  if (files > settings.mediumFiles) return ['medium', over(files, settings.mediumFiles, 'file')];
  if (lines > settings.mediumLines) return ['medium', over(lines, settings.mediumLines, 'line')];
  return ['low', files === 0 ? 'it is reversible and changes no file' : 'it is a small, reversible change'];
}

const IRREVERSIBLE_KINDS: { [K in Kind]?: string } = {
  spend: 'it spends money',
  irreversible: 'it is declared irreversible',
};

/** Derives reversibility and impact. The evidence can raise the declared kind, but never lower it. */
export function assessRisk(input: RiskInput, settings: RiskSettings): Risk {
  const hazards = hazardsOf(input);
  const [lost] = input.unrestorable;
  hazards.destroys ??= lost && `git could not restore ${insideProject(lost, input.projectRoot) ?? lost}`;
  const [kind, raisedBecause] = raise(input, settings, hazards);
  const irreversibleBecause = hazards.destroys ?? IRREVERSIBLE_KINDS[kind] ?? hazards.spends;
  const reversible = irreversibleBecause === undefined;
  const [impact, impactBecause] = reversible
    ? impactOf(kind, input, settings)
    : ['high' as const, 'it is not reversible'];
  return { kind, reversible, impact, raisedBecause, irreversibleBecause, impactBecause };
}

export function atLeastMedium(risk: Risk, impactBecause: string): Risk {
  return risk.impact === 'high' ? risk : { ...risk, impact: 'medium', impactBecause };
}
