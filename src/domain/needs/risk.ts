import type { Impact, Kind, Need } from '../../../schemas/need';
import { plural } from '../text/words';
import { type Hazards, hazardsOf, type WholeAsk } from './hazards';
import { insideProject, schemaPathReason } from './schema-paths';

export interface RiskInput extends WholeAsk {
  files: { path: string; diff: string; changedLines: number }[];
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

/** What a stored need would destroy or spend. Its own `reversible` may be another tool's, or older than an edit by hand. */
export function destructionIn({ kind, title, why, evidence, options, pane }: Need): string | undefined {
  const { destroys, spends } = hazardsOf({ kind, title, why, options, ...evidence, projectRoot: pane.cwd });
  return destroys ?? spends;
}

function lossReason({ unrestorable: [lost], projectRoot }: RiskInput): string | undefined {
  return lost && `git could not restore ${insideProject(lost, projectRoot) ?? lost}`;
}

function schemaFileReason(input: RiskInput, settings: RiskSettings): string | undefined {
  for (const { path } of input.files) {
    const inside = insideProject(path, input.projectRoot);
    const byPath = inside && schemaPathReason(inside, settings.schemaPaths);
    if (byPath) return byPath;
  }
  return undefined;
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
