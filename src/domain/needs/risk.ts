import type { Impact, Kind, Need } from '../../../schemas/need';
import { addedLines } from '../evidence/lines';
import { plural } from '../text/words';
import { addedCode } from './added-code';
import { destructionNamed } from './destruction';
import { namesMoney } from './money';
import { insideProject, schemaPathReason } from './schema-paths';
import { destructiveStatement, tableStatement } from './sql';

export interface RiskInput {
  kind: Kind;
  note: string;
  options: { label: string; consequence: string }[];
  /** Every path here is absolute. */
  files: { path: string; addedLines: string[]; changedLines: number }[];
  projectRoot: string;
  /** Files that the diff deletes and git could not restore. */
  unrestorable: string[];
}

export interface RiskSettings {
  /** More schema paths, written as in .gitignore. */
  schemaPaths: string[];
  highFiles: number;
  highLines: number;
  mediumFiles: number;
  mediumLines: number;
}

export interface Risk {
  kind: Kind;
  reversible: boolean;
  impact: Impact;
  raisedBecause: string | undefined;
  irreversibleBecause: string | undefined;
  impactBecause: string;
}

type DestructionInput = Pick<RiskInput, 'note' | 'options' | 'projectRoot' | 'unrestorable'> & {
  files: { path: string; addedLines: string[] }[];
};

function shown(path: string, input: DestructionInput): string {
  return insideProject(path, input.projectRoot) ?? path;
}

function destructionReason(input: DestructionInput): string | undefined {
  for (const { path, addedLines } of input.files) {
    const statement = destructiveStatement(addedCode(path, addedLines));
    if (statement) return `${shown(path, input)} adds ${statement}`;
  }
  const [lost] = input.unrestorable;
  if (lost !== undefined) return `git could not restore ${shown(lost, input)}`;
  const inNote = destructionNamed(input.note);
  if (inNote) return `the note names ${inNote}`;
  for (const { label, consequence } of input.options) {
    const inOption = destructionNamed(label) ?? destructionNamed(consequence);
    if (inOption) return `an option names ${inOption}`;
  }
  return undefined;
}

/** What a stored need would destroy. Its own `reversible` may be another tool's, or older than an edit by hand. */
export function destructionIn({ evidence, options, pane }: Need): string | undefined {
  const files = evidence.files.map(({ path, diff }) => ({ path, addedLines: addedLines(diff) }));
  return destructionReason({ note: evidence.note, options, files, projectRoot: pane.cwd, unrestorable: [] });
}

function schemaReason(input: RiskInput, settings: RiskSettings): string | undefined {
  for (const { path, addedLines } of input.files) {
    const inside = insideProject(path, input.projectRoot);
    const byPath = inside && schemaPathReason(inside, settings.schemaPaths);
    if (byPath) return byPath;
    const statement = tableStatement(addedCode(path, addedLines));
    if (statement) return `${inside ?? path} adds ${statement}`;
  }
  return undefined;
}

function raise(input: RiskInput, settings: RiskSettings, destruction: string | undefined): [Kind, because?: string] {
  const { kind } = input;
  if (kind !== 'choice' && kind !== 'edit' && kind !== 'schema') return [kind];
  if (destruction) return ['irreversible', destruction];
  if (kind === 'schema') return [kind];
  const schema = schemaReason(input, settings);
  if (schema) return ['schema', schema];
  if (kind === 'edit') return [kind];
  if (input.files.length > 0) return ['edit', 'it has files'];
  return namesMoney(input.note) ? ['spend', 'the note names an amount of money'] : [kind];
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
  const destruction = destructionReason(input);
  const [kind, raisedBecause] = raise(input, settings, destruction);
  const irreversibleBecause = destruction ?? irreversibleKind(kind);
  const reversible = irreversibleBecause === undefined;
  const [impact, impactBecause] = impactOf(kind, reversible, input, settings);
  return { kind, reversible, impact, raisedBecause, irreversibleBecause, impactBecause };
}
