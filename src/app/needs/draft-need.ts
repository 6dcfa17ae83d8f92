import { resolve } from 'node:path';
import type { EvidenceFile } from '../../../schemas/evidence';
import { LIMITS } from '../../../schemas/limits';
import type { Ask, Need, Option } from '../../../schemas/need';
import { NeedsError, type Problem } from '../../domain/errors';
import { exactText } from '../../domain/evidence/file-text';
import { parseDiff } from '../../domain/evidence/parse';
import { areTooLarge, TOO_LARGE } from '../../domain/evidence/patch';
import { changedLineCount } from '../../domain/evidence/stored';
import { problemsOfNewNeed, readAsk, refusal, withCause, withEditInstead } from '../../domain/needs/ask';
import {
  noteWith,
  type PictureFile,
  readLinks,
  splitNote,
  typedAttachmentProblems,
} from '../../domain/needs/attachments';
import { parseDeadline } from '../../domain/needs/deadline';
import { fileChangeOf, linesClearedBy } from '../../domain/needs/file-change';
import { needIdAt } from '../../domain/needs/ids';
import { assessRisk, atLeastMedium, type Risk } from '../../domain/needs/risk';
import { plainDiffRule } from '../../domain/needs/rules';
import { onePerField } from '../../domain/shape/validate';
import { parseDuration } from '../../domain/text/duration';
import { iso } from '../../domain/time';
import { realPathOf } from '../../system/files/work-files';
import { checkoutOf, gitRootOf, projectAndBranch } from '../../system/programs/git';
import type { Context } from '../context/context';
import { evidenceStateOf } from '../evidence/apply';
import { type Gathered, gatherEvidence } from '../evidence/gather';
import { Paths } from '../evidence/paths';
import { linksAtAdd, type Reach, reachOf, whyOutOfReach } from '../evidence/reach';
import { OVER_INPUT_LIMIT } from '../io/input';
import { paneOf } from './asker';
import { readPictureFiles } from './pictures';
import { lostFiles, whyNotPlain } from './plain-diff';
import { withLinks } from './show';

export interface AskExtras {
  /** A unified diff, which may contain several files. */
  diff?: string | undefined;
  /** The zone of a wall-clock `decideBy`. */
  tz?: string | undefined;
}

export interface AddOptions extends AskExtras {
  dryRun?: boolean | undefined;
}

export interface NeedDraft {
  need: Need;
  /** The pictures that have yet to be stored. */
  pictures: PictureFile[];
  declaredKind: Need['kind'];
  risk: Risk;
}

export function drawId(now: number): string {
  const { customAlphabet } = require('nanoid/non-secure') as typeof import('nanoid/non-secure');
  return needIdAt(now, customAlphabet('0123456789abcdef', 4)());
}

function deadlineOf(
  { config }: Context,
  text: string,
  now: number,
  zone?: string,
): { at: string; problems: Problem[] } {
  if (text === '') return { at: '', problems: [] };
  const field = 'decideBy';
  const parsed = parseDeadline(text, now, zone);
  // A placeholder time, so that the level rule does not also report a missing deadline.
  if ('problem' in parsed)
    return { at: iso(now), problems: [{ rule: 'schema', field, message: parsed.problem, mend: parsed.mend }] };
  const at = iso(parsed.at);
  if (parsed.at - now >= (parseDuration(config.minDeadline) ?? 0)) return { at, problems: [] };
  const message = `${at} is ${parsed.at < now ? 'in the past' : 'too soon'}; it must be at least ${config.minDeadline} away`;
  return { at, problems: [{ rule: 'needLevelRule', field, message, mend: 'Leave the person time: --decide-by 2h.' }] };
}

/** Past this a file is judged by its hunks alone: reading it as lines would cost too much memory. */
const MOST_BYTES_READ = 2 ** 20;

function riskOf(
  { config, caller }: Context,
  ask: Ask,
  options: Option[],
  evidence: Gathered & { unrestorable: string[] },
): Risk {
  const files = evidence.files.map(({ path, diff }) => ({ path, diff, changedLines: changedLineCount(diff) }));
  const texts = { title: ask.title ?? '', why: ask.why ?? '', note: ask.evidence?.note ?? '', options };
  const textOf = (path: string): string | undefined => {
    const file = reachOf(caller).read(path);
    return file.kind === 'file' && file.bytes.length <= MOST_BYTES_READ ? exactText(file.bytes) : undefined;
  };
  const input = { ...evidence, ...texts, kind: ask.kind ?? 'choice', files, textOf };
  return assessRisk(input, { ...config.impact, schemaPaths: config.schemaPaths });
}

function optionsOf({ options }: Ask): Option[] {
  return (options ?? []).map(({ key = '', label = '', consequence = '' }) => ({
    key: key.trim(),
    label: label.trim(),
    consequence: consequence.trim(),
  }));
}

function assertWithinLimits(ask: Ask, diff = ''): void {
  const files = ask.evidence?.files ?? [];
  if (areTooLarge([diff, ...files.map((file) => file.diff ?? '')]))
    throw refusal([{ ...TOO_LARGE, field: diff === '' ? 'evidence.files' : 'diff' }]);
  const texts = [diff, ask.title, ask.why, ...[...files, ...(ask.options ?? [])].flatMap(Object.values)];
  const bytes = texts.reduce((sum: number, text) => sum + Buffer.byteLength(text ?? ''), 0);
  if (bytes > LIMITS.inputBytes)
    throw new NeedsError('usage', `The ask ${OVER_INPUT_LIMIT}.`, 'Ask for a smaller change.');
}

function replacesAllShown(file: EvidenceFile): boolean {
  const change = fileChangeOf(file);
  return change !== undefined && linesClearedBy(change) > 1;
}

/** A new need's evidence, with what the asker's input says and the stored diffs no longer show. */
function withFacts(
  ask: Ask,
  diff: string | undefined,
  { files, projectRoot }: Gathered,
  cwd: string,
  reach: Reach,
): Need['evidence'] {
  const [note, given] = [ask.evidence?.note ?? '', ask.evidence?.files ?? []];
  if (files.length === 0) return { files, note };
  const paths = new Paths(resolve(cwd), projectRoot, reach, () => false);
  const whole = new Set(
    given.flatMap(({ path, content }) => (path && content !== undefined ? realPathOf(paths.given(path)) : [])),
  );
  const overwrites = files.filter(({ path, before }) => before && whole.has(realPathOf(path))).map(({ path }) => path);
  const copies = [diff, ...given.map((file) => file.diff)]
    .flatMap((text) => (text?.includes('copy from ') ? parseDiff(text).patches : []))
    .flatMap((patch) => (patch.action === 'copy' ? paths.moved(patch).from : []));
  // An empty list is stored where a hunk looks like an overwrite, to say that it is none.
  const isWorthSaying = overwrites.length > 0 || files.some(replacesAllShown);
  const facts = { ...(isWorthSaying && { overwrites }), ...(copies.length > 0 && { copies: [...new Set(copies)] }) };
  return withLinks({ files, note, ...facts });
}

/** The files of a need that is amended without new ones. They must still match the disk. */
function keptFiles({ caller }: Context, need: Need): Gathered {
  const { evidence, pane } = need;
  const flaw = whyOutOfReach(caller, pane.cwd, evidence);
  if (flaw) throw refusal([{ ...flaw, rule: 'diffCheck', field: 'evidence.files' }]);
  const message = 'the diff no longer matches the files';
  const stale = { rule: 'diffCheck', field: 'evidence.files', message, mend: 'Give a new one with --diff.' };
  const problems = evidenceStateOf(evidence.files, linksAtAdd(need)) === 'fresh' ? [] : [stale];
  return { files: evidence.files, problems, projectRoot: gitRootOf(pane.cwd) ?? pane.cwd };
}

/**
 * Turns an ask into the record that it would be filed as, or throws with every problem that it has. An ask that brings
 * no files or no pictures keeps those of the need that it `amends`.
 */
export function draftNeed(context: Context, data: unknown, { diff, tz }: AskExtras, amends?: Need): NeedDraft {
  const now = context.now();
  const { ask, problems } = readAsk(data);
  assertWithinLimits(ask, diff);
  const kept = diff === undefined && !ask.evidence?.files && amends?.evidence.files.length ? amends : undefined;
  const cwd = kept?.pane.cwd ?? context.caller.cwd;
  const reach = reachOf(context.caller);
  const evidence = kept
    ? keptFiles(context, kept)
    : gatherEvidence({ diff, files: ask.evidence?.files ?? [] }, cwd, reach);
  const attached = readPictureFiles(ask.attach?.filter(Boolean) ?? [], context.caller.cwd, reach);
  const linked = readLinks(ask.links?.filter(Boolean) ?? []);
  const options = optionsOf(ask);
  const keyOf = (text = ''): string =>
    options.find(({ key }) => key.toLowerCase() === text.trim().toLowerCase())?.key ?? text.trim();
  const note = ask.evidence?.note ?? '';
  const recorded = kept ? { ...kept.evidence, note, notPlain: undefined } : withFacts(ask, diff, evidence, cwd, reach);
  const unrestorable = lostFiles(recorded, context.env);
  const assessed = riskOf(context, ask, options.slice(0, LIMITS.options), { ...evidence, unrestorable });
  const notPlain = whyNotPlain(context, cwd, { kind: assessed.kind, evidence: recorded });
  const risk = notPlain ? atLeastMedium(assessed, `its diff is not plain: ${notPlain}`) : assessed;
  const deadline = deadlineOf(context, ask.decideBy?.trim() ?? '', now, tz);
  const checkout = checkoutOf(cwd);
  const need: Need = {
    id: drawId(now),
    createdAt: iso(now),
    pane: kept?.pane ?? paneOf(context, iso(now)),
    kind: risk.kind,
    level: ask.level ?? (keyOf(ask.default) || deadline.at ? 'optional' : 'blocking'),
    title: ask.title?.trim() ?? '',
    why: ask.why?.trim() ?? '',
    reversible: risk.reversible,
    impact: risk.impact,
    options,
    recommendation: keyOf(ask.recommendation),
    default: keyOf(ask.default),
    decideBy: deadline.at,
    evidence: { ...recorded, ...(notPlain && { notPlain }) },
    seenAt: '',
    withdrawnAt: '',
    ...(keyOf(ask.applyOn) && { applyOn: keyOf(ask.applyOn) }),
    ...(ask.key?.trim() && { key: ask.key.trim() }),
    ...projectAndBranch(checkout),
    checkout,
  };
  const doubts = { kindIsUnknown: !ask.kind, diffWasRefused: evidence.problems.length > 0 };
  const ofFields = onePerField([
    ...problems,
    ...problemsOfNewNeed(need, doubts),
    ...plainDiffRule(need),
    ...deadline.problems,
    ...typedAttachmentProblems(note),
    ...attached.problems,
    ...linked.problems,
  ]);
  const all = [...ofFields, ...evidence.problems].map((problem) => withCause(problem, ask, risk));
  const isOverwriteLost = recorded.overwrites?.some((path) => unrestorable.includes(realPathOf(path)));
  if (all.length > 0) throw refusal(isOverwriteLost ? all.map(withEditInstead) : all);
  const pictures = amends && !ask.attach ? splitNote(amends.evidence.note).pictures : attached.files;
  need.evidence.note = noteWith(note, { pictures, links: linked.links });
  return { need, pictures: attached.files, declaredKind: ask.kind ?? need.kind, risk };
}
