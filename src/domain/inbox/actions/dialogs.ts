import type { DialogAnswer, Question } from '../../../../schemas/dialog';
import type { AddedRules } from '../../allow/rule';
import { type AnswerInput, describeAnswer } from '../../dialogs/answer';
import { isPlanMissing } from '../../dialogs/content';
import type { DialogView } from '../../dialogs/view';
import { sentence } from '../../text/words';
import { dialogName, notAnswerableWords, sentWords, TOO_LARGE } from '../../words/dialogs';
import { rulesNamed } from '../../words/history';
import type { Action, Attempt, Confirmation, Draft, Offer, Outcome } from '../action';
import { nameOf } from '../subject';

/** An option or a mode past these has no key. */
export const OPTION_KEYS = [...'123456789'];

interface Choice {
  name: string;
  press: string;
  hint: string;
  answer: AnswerInput;
}

const ALLOW = { decision: 'allow' };
const DENY = { decision: 'deny' };
/** Longer grants are read in the dialog's body. */
const MOST_GRANT_CHARACTERS = 80;

function choicesOf({ type, always = [], modes = [], questions }: DialogView, { picks = [] }: Draft): Choice[] {
  const pair = (yes: string, no: string, answer: AnswerInput = ALLOW): Choice[] => [
    { name: 'allow', press: 'y', hint: yes, answer },
    { name: 'deny', press: 'n', hint: no, answer: DENY },
    { name: 'deny-and-stop', press: 's', hint: `${no} and stop`, answer: { ...DENY, stop: true } },
  ];
  if (type === 'form') return pair(questions?.length === 0 ? 'accept' : 'send', 'decline', { ...ALLOW, picks });
  if (type === 'permission') {
    const forever = { name: 'always', press: 'a', hint: 'always', answer: { ...ALLOW, always: true } };
    return [...pair('allow', 'deny'), ...(always.length > 0 ? [forever] : [])];
  }
  const inModes = OPTION_KEYS.slice(0, modes.length).map((press, at) => {
    const mode = modes[at];
    return { name: `mode:${mode}`, press, hint: `approve in ${mode}`, answer: { ...ALLOW, mode } };
  });
  return [...pair('approve', 'send back'), ...inModes];
}

export function hasPreviews({ questions = [] }: DialogView): boolean {
  return questions.some(({ options }) => options.some(({ preview }) => preview));
}

/** A form's labels speak for themselves, unless they have previews. An MCP server's form starts with its defaults filled in. */
function mustBeSeenWhole(dialog: DialogView): boolean {
  return dialog.type !== 'form' || dialog.server !== undefined || hasPreviews(dialog);
}

export function isOptional({ field }: Question): boolean {
  return field?.required === false;
}

/** What is filled in for one question. */
export interface Filled {
  labels: string[];
  typed: string;
}

export const BLANK: Filled = { labels: [], typed: '' };

/** What a screen has filled in before the person types. */
export function firstFilled({ options, field }: Question): Filled {
  const given = field?.default ?? [];
  return options.length > 0 ? { labels: given, typed: '' } : { labels: [], typed: given[0] ?? '' };
}

/** Where several may be picked, typed text goes with the ticks. Elsewhere a chosen label takes its place. */
export function pickFrom({ multiSelect }: Question, { labels, typed }: Filled): string[] | string {
  if (labels.length === 0) return typed.trim();
  return multiSelect && typed.trim() ? [...labels, typed.trim()] : labels;
}

/** The place of the first question of a form that still needs an answer, or -1. */
export function firstUnanswered({ questions = [] }: DialogView, picks: Draft['picks'] = []): number {
  return questions.findIndex((question, at) => !picks[at]?.length && !isOptional(question));
}

/** Ticks or unticks one label of a question that takes several. They stay in the question's order. */
export function toggledLabels({ options }: Question, ticked: readonly string[], label: string): string[] {
  return options.map((option) => option.label).filter((each) => ticked.includes(each) !== (each === label));
}

export function isFillable({ questions = [], answerable }: DialogView): boolean {
  return questions.length > 0 && answerable;
}

/** A screen lists a plan's permission modes apart from its two plain answers. */
export function isMode({ name }: Action): boolean {
  return name.startsWith('mode:');
}

function whyNotAllowed(dialog: DialogView, { picks }: Draft): string | undefined {
  if (dialog.tooLarge) return TOO_LARGE;
  const open = firstUnanswered(dialog, picks);
  return open < 0 ? undefined : `Question ${open + 1} has no answer yet.`;
}

function allowQuestion(dialog: DialogView, { always, mode }: AnswerInput): string {
  if (dialog.type === 'plan') return `Approve it${mode ? `, and go on in the permission mode ${mode}` : ''}?`;
  if (!always) return 'Allow it?';
  const grants = (dialog.always ?? []).join('; ');
  const what = grants.length <= MOST_GRANT_CHARACTERS ? sentence(grants) : 'That grants all that is listed above.';
  return `Allow it always? ${what}`;
}

function confirmationOf(dialog: DialogView, answer: AnswerInput, label: string): Confirmation | undefined {
  if (dialog.type === 'form') return undefined;
  const question = allowQuestion(dialog, answer);
  if (isPlanMissing(dialog))
    return { question: `Its text is missing. ${question}`, brief: `Its text is missing. ${label}?` };
  if (dialog.destructive !== null)
    return { question: `This is destructive. ${question}`, brief: `It is destructive. ${label}?` };
  // A mode widens permissions, as "always" does.
  if (!answer.always && answer.mode === undefined) return undefined;
  return { question, brief: `This can widen what it may do unasked. ${label}?` };
}

function answeredOutcome(done: DialogView & { answer: DialogAnswer }, name: string, ref: string): Outcome {
  const { note, always } = done.answer;
  const said = describeAnswer(done, { ...done.answer, note: '', always: undefined });
  const text = said.replace(/^(sent back|\w+)/, (verb) => `${always ? 'always ' : ''}${verb} ${name}`);
  return {
    text: sentence(`${text}${note && ', with your note'}`),
    more: done.status === 'sent' ? [sentWords(done)] : [],
    goesOn: true,
    draft: { ref, note: '' },
  };
}

/** What came of one answer to several identical dialogs. */
export interface AnsweredSame {
  answered: (DialogView & { answer: DialogAnswer })[];
  leftOut: { id: string; host: string; reason: string }[];
}

function sameOutcome({ answered, leftOut }: AnsweredSame, name: string, ref: string): Outcome {
  const [first] = answered;
  const count = `${answered.length} of ${answered.length + leftOut.length} that ask ${name}`;
  const sent = new Set(answered.filter(({ status }) => status === 'sent').map(sentWords));
  return {
    ...(first ? answeredOutcome(first, count, ref) : { text: 'None was answered.' }),
    more: [...leftOut.map(({ host, reason }) => `On ${host}: ${reason}`), ...sent],
    isWarning: leftOut.length > 0,
  };
}

const answerDialog: Offer = (subject, draft) => {
  const { content: dialog, same, ref } = subject;
  if (!dialog) return undefined;
  // Each client's "always" grants something else, and only one is shown.
  const choices = choicesOf(dialog, draft).filter(({ answer }) => !(same && answer.always));
  return choices.map(({ name, press, hint: alone, answer }) => {
    const hint = same ? `${alone} all ${same.length}` : alone;
    const label = answer.always ? 'Allow always' : hint.charAt(0).toUpperCase() + hint.slice(1);
    const isYes = answer.decision !== 'deny';
    const whyClosed = dialog.why === null ? undefined : notAnswerableWords(dialog.why);
    const input = { id: dialog.id, ...answer, note: draft.note ?? '' };
    return {
      name,
      keys: [press],
      label,
      hint,
      role: 'answer',
      operation: same ? 'dialogs.answerSame' : 'dialogs.answer',
      input: same ? { ...input, shown: same.map((each) => each.dialog.id) } : input,
      whyNot: whyClosed ?? (isYes ? whyNotAllowed(dialog, draft) : undefined),
      confirmation: isYes ? confirmationOf(dialog, answer, label) : undefined,
      mustBeSeen: isYes && mustBeSeenWhole(dialog) ? (answer.always ? 'grants' : 'body') : undefined,
      outcome: (done: never) => (same ? sameOutcome : answeredOutcome)(done, nameOf(subject), ref),
    };
  });
};

function addedOutcome({ rules }: AddedRules): Outcome {
  const named = `${rules.length > 1 ? 'rules' : 'rule'}${rulesNamed(rules.map(({ words }) => words))}`;
  const undone = (attempts: Attempt[]): Outcome => {
    const more = attempts.flatMap(({ error }) => error ?? []);
    return { text: `Removed the ${named}. What was allowed meanwhile stays so.`, more, isWarning: more.length > 0 };
  };
  return {
    text: `Added the ${named} for ${rules[0]?.project}. Open dialogs that are covered go on.`,
    goesOn: true,
    undo: { calls: rules.map(({ id }) => ({ operation: 'rules.remove', input: { id } })), outcome: undone },
  };
}

/** The new rules answer this dialog, as they do any other that they cover. */
const allowByRule: Offer = ({ content: dialog }, { note }) =>
  dialog?.suggestions?.length
    ? {
        name: 'allow-by-rule',
        keys: ['l'],
        label: 'Allow by rule',
        hint: 'allow by rule',
        role: 'answer',
        operation: 'rules.add',
        input: { words: dialog.suggestions, dialog: dialog.id },
        whyNot: note?.trim() ? 'A rule sends no note. Allow it once, or clear the note.' : undefined,
        mustBeSeen: 'grants',
        outcome: addedOutcome,
      }
    : undefined;

const closeLostAnswer: Offer = ({ lost }) =>
  lost && {
    name: 'close',
    keys: ['x'],
    label: 'Close',
    operation: 'lostAnswers.close',
    input: { id: lost.id },
    outcome: () => ({ text: `Closed the notice about ${dialogName(lost)}.` }),
  };

export const DIALOG_ACTIONS = [answerDialog, allowByRule, closeLostAnswer];
