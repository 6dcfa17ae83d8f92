import type { AskChange, Need } from '../../../schemas/need';
import { Refused } from '../errors';
import { changedLineCount } from '../evidence/stored';
import { same } from '../hash';
import { assertRulingsReadable } from '../rulings/decide';
import { applyOnOf, digestOf, type NeedWithRulings, needStateOf } from '../rulings/state';
import { describeRuling } from '../rulings/wording';
import { isMapping } from '../shape/values';
import { type Attachments, splitNote } from './attachments';

type Plain = 'title' | 'why' | 'kind' | 'impact' | 'level' | 'recommendation' | 'default' | 'decideBy';

/** An ask as the person reads it. A `NeedView` is one. */
type AskForm = Pick<Need, Plain | 'options' | 'applyOn' | 'evidence'> & Attachments;

/** Each field as it is shown. Where that leaves something out, the whole value follows, for comparing. */
function fieldsOf(form: AskForm): Record<string, [words: string, whole?: unknown]> {
  const { options, evidence, pictures, links } = form;
  return {
    title: [form.title],
    why: [form.why],
    kind: [form.kind],
    impact: [form.impact],
    level: [form.level],
    options: [options.map(({ key, label, consequence }) => `${key}: ${label} (${consequence})`).join('\n')],
    recommendation: [form.recommendation],
    default: [form.default],
    decideBy: [form.decideBy],
    applyOn: [applyOnOf(form)],
    note: [evidence.note],
    diff: [
      evidence.files.map(({ path, diff }) => `${path} (lines changed: ${changedLineCount(diff)})`).join('\n'),
      evidence.files.map(({ path, diff }) => [path, diff]),
    ],
    pictures: [pictures.map(({ name }) => name).join('\n'), pictures],
    links: [links.join('\n')],
  };
}

/** What differs between two forms of an ask. `from` and `to` are equal where a diff or a picture kept its name and size. */
export function changesBetween(before: AskForm, after: AskForm): AskChange[] {
  const old = fieldsOf(before);
  return Object.entries(fieldsOf(after))
    .filter(([field, value]) => !same(old[field], value))
    .map(([field, [to]]) => ({ field, from: old[field]?.[0] ?? '', to }));
}

/** Keeps the last change of each field. So a second amendment does not hide the first, and the record does not grow. */
export function nextAmendment(last: Need['amended'], changes: AskChange[], at: string): NonNullable<Need['amended']> {
  const untouched = last?.changes.filter(({ field }) => !changes.some((change) => change.field === field)) ?? [];
  return {
    at,
    count: (last?.count ?? 0) + 1,
    changes: [...changes.map((change) => ({ ...change, at })), ...untouched],
  };
}

export function formOf(need: Need): AskForm {
  const { note, ...attachments } = splitNote(need.evidence.note);
  return { ...need, ...attachments, evidence: { ...need.evidence, note } };
}

export function assertAmendable(found: NeedWithRulings): void {
  const { need } = found;
  const { status, inForce } = needStateOf(found);
  if (status !== 'open') {
    const why = status === 'withdrawn' ? 'it was withdrawn' : describeRuling(need, inForce);
    throw new Refused(`${need.id} cannot be amended, as it is closed: ${why}.`, 'Ask afresh with `needs add`.');
  }
  assertRulingsReadable(found);
}

/** Another caller has put an ask of its own in this one's place, by asking under the same key. */
export function isTakenOver(asked: Need, current: Need): boolean {
  const isOtherCaller = current.pane.sessionId !== asked.pane.sessionId || current.pane.cwd !== asked.pane.cwd;
  return asked.key !== undefined && isOtherCaller && digestOf(current) !== digestOf(asked);
}

function given(data: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined && value !== null));
}

/** The need as an asker would write it, with `revision` laid over it. Its files and pictures are left to the caller. */
export function revisedAsk(need: Need, revision: unknown): unknown {
  if (!isMapping(revision)) return revision;
  const { kind, title, why, recommendation, applyOn, key, links, evidence } = { ...need, ...formOf(need) };
  const options = need.options.map(({ key, label, consequence }) => ({ key, label, consequence }));
  const timing = revision.level === 'blocking' ? {} : { default: need.default, decideBy: need.decideBy };
  const changed = revision.evidence ?? {};
  return given({
    ...{ kind, title, why, options, recommendation, applyOn, key, links, ...timing },
    ...given(revision),
    evidence: isMapping(changed) ? { note: evidence.note, ...given(changed) } : changed,
  });
}
