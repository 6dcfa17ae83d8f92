import * as z from 'zod/mini';
import type { DialogAnswer, DialogContent, Question } from '../../../schemas/dialog';
import { NeedsError, Refused } from '../errors';
import { checkedNote } from '../rulings/decide';
import { visible } from '../text/visible';
import { fieldValue } from './fields';

/** A function, so that only a command that checks an answer builds it. */
export function picksSchema(): z.ZodMiniType<(string | string[])[]> {
  return z.array(z.union([z.string(), z.array(z.string())]));
}

/** An answer as the person gives it, in any face. */
export const answerInputSchema = /* @__PURE__ */ z.lazy(() =>
  z.strictObject({
    decision: z.optional(z.string()),
    note: z.optional(z.string()),
    always: z.optional(z.boolean()),
    /** With a denial: ends the turn too. */
    stop: z.optional(z.boolean()),
    mode: z.optional(z.string()),
    /** One for each question, in order: a label, labels joined by commas, free text, or a list of labels. */
    picks: z.optional(picksSchema()),
  }),
);
export type AnswerInput = z.infer<typeof answerInputSchema>;

function usage(message: string, hint: string): NeedsError {
  return new NeedsError('usage', message, hint);
}

/**
 * A label can be given as it is, as a screen shows it, or as the value that it is sent as. Case and outer spaces count
 * only where they tell two apart.
 */
function labelFor({ options }: Question, text: string): string | undefined {
  const trim = (each: string): string => each.trim();
  const loose = (each: string): string => visible(each.trim()).toLowerCase();
  return [String, visible, trim, loose].flatMap((read) => [
    ...options.filter(({ label }) => read(label) === read(text)),
    ...options.filter(({ sentAs }) => sentAs && read(sentAs) === read(text)),
  ])[0]?.label;
}

function labelsOrText(question: Question, given: string | string[]): string[] {
  const whole = [given].flat().join(', ');
  // A list of two labels is never the one label that reads the same.
  const one = Array.isArray(given) && given.length > 1 ? undefined : labelFor(question, whole);
  if (one !== undefined) return [one];
  const parts = (Array.isArray(given) ? given : given.split(',')).map((part) => labelFor(question, part));
  const labels = [...new Set(parts)].filter((label) => label !== undefined);
  const isFreeText = parts.length === 0 || parts.includes(undefined);
  if (isFreeText && checkedNote(whole) === '')
    throw usage(`The answer to "${question.question}" is empty.`, 'Give a label, or free text.');
  const offered = question.options.map(({ label }) => label).join(', ');
  if (isFreeText && question.onlyOptions)
    throw usage(`"${question.question}" takes no free text.`, `Pick from ${offered}.`);
  // In a list, ticked labels and typed text stay apart.
  if (isFreeText && question.multiSelect && Array.isArray(given) && labels.length > 0)
    return [...labels, ...given.filter((_, at) => parts[at] === undefined).map((text) => text.trim())].filter(Boolean);
  if (isFreeText) return [whole.trim()];
  if (labels.length > 1 && !question.multiSelect)
    throw usage(`"${question.question}" takes one answer.`, `Pick one of ${labels.join(', ')}.`);
  return labels;
}

/** Checks the answer to one question. An empty one leaves a field out, where that is allowed. */
export function pickOf(question: Question, given: string | string[]): string[] {
  if (!question.field) return labelsOrText(question, given);
  const pick = [given].flat().join('').trim() === '' ? [] : labelsOrText(question, given);
  fieldValue(question, pick);
  return pick;
}

/** Replaces each label of the form `from` by the one at its position in `to`. One is masked and the other exact. */
export function relabelled(from: DialogContent, to: DialogContent, pick: string, question: number): string {
  const labelsIn = ({ questions = [] }: DialogContent): string[] => {
    const { options = [], field } = questions[question] ?? {};
    return [...options.map(({ label }) => label), ...(field?.default ?? [])];
  };
  return labelsIn(to)[labelsIn(from).indexOf(pick)] ?? pick;
}

function picksOf({ questions = [] }: DialogContent, picks: AnswerInput['picks'] = []): string[][] {
  if (picks.length === questions.length) return questions.map((question, at) => pickOf(question, picks[at] ?? ''));
  const asked = questions.map(({ question }, at) => `${at + 1}. ${question}`).join(' ');
  throw usage(
    `The form has ${questions.length} to answer, and ${picks.length} came: ${asked}`,
    `Give one pick for each question, in order.${questions[0]?.field ? ' An empty one leaves an optional field out.' : ''}`,
  );
}

function assertOffered(content: DialogContent, { always, mode }: AnswerInput): void {
  if (content.tooLarge)
    throw new Refused(
      'This dialog is too large to be shown whole, so it cannot be allowed from outside.',
      'Deny it, or answer it in its pane.',
    );
  if (always && !content.always?.length) throw usage('This dialog offers no lasting permission.', 'Allow it once.');
  if (mode === undefined || content.modes?.includes(mode)) return;
  const hint = content.modes?.length ? `Its modes are ${content.modes.join(', ')}.` : 'Leave the mode out.';
  throw usage(`"${mode}" is not a mode that this dialog offers.`, hint);
}

/** Checks an answer against what the dialog asks. */
export function checkedAnswer(content: DialogContent, input: AnswerInput): DialogAnswer {
  const isForm = content.type === 'form';
  const { always, mode, picks, stop } = input;
  const word = input.decision?.trim().toLowerCase() ?? (isForm && picks ? 'allow' : '');
  const decision = (isForm && { accept: 'allow', decline: 'deny' }[word]) || word;
  if (decision !== 'allow' && decision !== 'deny') {
    const hint = content.questions?.length ? 'Give a pick for each question, or deny it.' : 'Give allow or deny.';
    throw usage('The answer is not one that this dialog takes.', hint);
  }
  if (picks && !isForm) throw usage(`A ${content.type} has no questions to pick for.`, 'Give allow or deny.');
  const note = checkedNote(input.note);
  if (decision === 'deny') {
    if (always || picks || mode !== undefined)
      throw usage('A denial takes nothing but a note and a stop.', 'Leave the rest out.');
    return { decision, note, ...(stop && { stop }) };
  }
  if (stop) throw usage('Only a denial can end the turn too.', 'Deny it, or run `needs stop` afterwards.');
  assertOffered(content, input);
  return {
    decision,
    note,
    ...(always && { always }),
    ...(mode && { mode }),
    ...(isForm && { picks: picksOf(content, picks) }),
  };
}

export function describeAnswer(
  { type }: Pick<DialogContent, 'type'>,
  { decision, note, always, mode, picks, stop }: DialogAnswer,
): string {
  const verbs =
    type === 'plan'
      ? { allow: 'approved', deny: 'sent back' }
      : { allow: picks ? 'accepted' : 'allowed', deny: 'denied' };
  const said = picks?.length
    ? `answered: ${picks.map((pick) => pick.join(', ') || '(left out)').join('; ')}`
    : (verbs[decision] ?? `answered "${decision}"`);
  return [
    said,
    always && ' always',
    stop && ', and its turn told to stop',
    mode && ` in mode ${mode}`,
    note && `, with the note: ${note}`,
  ]
    .filter(Boolean)
    .join('');
}
