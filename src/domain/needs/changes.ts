import type { AskChange, Need } from '../../../schemas/need';
import { changedLineCount } from '../evidence/lines';
import { same } from '../hash';
import { applyOnOf } from '../rulings/state';
import type { Attachments } from './attachments';

type Plain = 'title' | 'why' | 'kind' | 'impact' | 'level' | 'recommendation' | 'default' | 'decideBy';

/** An ask as the person reads it. A `NeedView` is one. */
export type AskForm = Pick<Need, Plain | 'options' | 'applyOn' | 'evidence'> & Attachments;

/** A field's words, and what it is compared by where those leave something out. */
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

/** Each field keeps its last change, so that a second amendment hides nothing and a thousand take no more room. */
export function nextAmendment(last: Need['amended'], changes: AskChange[], at: string): NonNullable<Need['amended']> {
  const untouched = last?.changes.filter(({ field }) => !changes.some((change) => change.field === field)) ?? [];
  return {
    at,
    count: (last?.count ?? 0) + 1,
    changes: [...changes.map((change) => ({ ...change, at })), ...untouched],
  };
}

const MOST_QUOTED = 160;

/** In one line, for a refusal. */
export function describeChanges(changes: readonly AskChange[]): string {
  const brief = (text: string): string =>
    JSON.stringify(text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text);
  const words = ({ field, from, to }: AskChange): string =>
    from === to ? `${field}: replaced, in ${brief(to)}` : `${field}: was ${brief(from)}, is ${brief(to)}`;
  return changes.map(words).join('; ');
}
