import type { Option } from '../../../../schemas/need';
import { isInFiles, overruledWarning } from '../../evidence/overruled';
import type { Identity } from '../../needs/ids';
import type { NeedRow, NeedView } from '../../needs/view';
import { DONE_OPTION, needsConfirmation, offeredOptions } from '../../rulings/offers';
import { plural } from '../../text/words';
import { compact, proofWarnings, releaseWords, warningAfterRuling } from '../../words/needs';
import {
  type Action,
  type Attempt,
  type Call,
  type Confirmation,
  type Draft,
  type Offer,
  type Offered,
  type Outcome,
  type Undo,
  undoBy,
} from '../action';
import { needRef } from '../subject';

export interface Choice {
  press: string;
  option: Option;
}

/** The keys that the screens and the other actions use on a need, in either case. */
const TAKEN = 'cghjkmopqruvxz@';
/** Digits first. A need may have more options than there are digits. */
const SPARE = '1234567890abdefilw';

const UNDONE = 'Undone. It is open again, and held: it takes no default.';
const STAKES: Record<string, string> = {
  spend: 'is about money',
  irreversible: 'is about a step that cannot be undone',
};

/** Gives each option a key: its own where that is free. */
export function choicesOf(need: Pick<NeedRow, 'kind' | 'options'>): Choice[] {
  const all = offeredOptions(need);
  const used = new Set<string>(TAKEN);
  const claim = (key: string | undefined): string | undefined => {
    if (key?.length !== 1 || used.has(key.toLowerCase())) return undefined;
    used.add(key.toLowerCase());
    return key;
  };
  const own = all.map((option) => claim(option === DONE_OPTION ? 'd' : option.key));
  // The second option reads best as 2, whatever key the first has.
  const placed = own.map((key, at) => key ?? claim(String(at + 1)));
  return all.map((option, at) => ({
    option,
    press: placed[at] ?? claim([...SPARE].find((key) => !used.has(key))) ?? '',
  }));
}

export function optionActionName(key: string): string {
  return `rule:${key}`;
}

export function whyNotOpen({ status }: NeedRow): string | undefined {
  return status === 'open' ? undefined : `This ask is ${status}.`;
}

/** More than the id, so that the need is still found after a sync has had to rename it. */
export function lastingIdOf({ id, firstId, createdAt }: NeedRow): Identity {
  return { id, firstId, createdAt };
}

function holdCall(need: NeedRow, more: object = {}): Call {
  const shown = { id: lastingIdOf(need), digest: need.digest, ifRuledAt: need.ruling?.at ?? '' };
  return { operation: 'needs.hold', input: { ...shown, ...more } };
}

/** What an undo cannot take back. `before` is from before the asker could see the ruling. */
function undoWarnings(before: NeedView, after: NeedView): string[] {
  return compact(after.seenAt !== before.seenAt && 'The agent had already seen your ruling.', overruledWarning(after));
}

/** A ruling is undone by a hold, and its note becomes a draft again. */
function ruledOutcome(before: NeedView, after: NeedView, label: string | undefined): Outcome {
  const { title, ruling, notWoken, notTrusted } = after;
  const ref = needRef(after);
  const how = `${ruling?.only ? ' in part' : ''}${ruling?.note ? ' with your note' : ''}`;
  const warning = warningAfterRuling(after);
  return {
    text: `${label ? `Ruled “${label}”${how}` : 'Answered in words'}: ${title}`,
    more: compact(warning, notWoken, ...proofWarnings(after)),
    isWarning: Boolean(warning || notTrusted),
    goesOn: before.status === 'open' && !warning && !notWoken && !notTrusted,
    notes: { [ref]: '' },
    undo: undoBy<NeedView>(holdCall(after), (held) => {
      const more = undoWarnings(before, held);
      return { text: UNDONE, more, isWarning: more.length > 0, notes: { [ref]: ruling?.note ?? '' } };
    }),
  };
}

function rulingQuestion({ label, role, input }: Pick<Action, 'label' | 'role' | 'input'>): string {
  if (role === 'words') return 'Send your note as the answer?';
  return `Rule “${label}”${'only' in input && input.only ? ' for what you took' : ''}?`;
}

/** What to ask where one key or call could replace a ruling. The page has a step of its own for that. */
export function confirmationOf(action: Action): Confirmation | undefined {
  if (!action.replaces) return action.confirmation;
  const question = compact(
    action.confirmation?.brief,
    'This replaces the ruling in force.',
    rulingQuestion(action),
  ).join(' ');
  return { question, brief: question };
}

/** With no option, the note alone is the answer. */
function ruling(ask: NeedView, { note = '', only }: Draft, option?: Option): Omit<Offered, 'name' | 'keys'> {
  const { digest, kind, status } = ask;
  const id = lastingIdOf(ask);
  const applies = option?.key === ask.applyOn;
  const input = { id, digest, key: option?.key, note, only: applies ? only : undefined, change: status === 'ruled' };
  const what = { label: option?.label ?? 'Answer in words', role: option ? 'option' : 'words', input } as const;
  const stale = applies && ask.evidenceState === 'stale' && 'Its diff no longer applies.';
  const brief = compact(stale, needsConfirmation(ask) && `This ask ${STAKES[kind] ?? 'may be risky'}.`).join(' ');
  return {
    ...what,
    operation: 'needs.rule',
    whyNot: status === 'withdrawn' ? whyNotOpen(ask) : undefined,
    confirmation: brief ? { question: `${brief} ${rulingQuestion(what)}`, brief } : undefined,
    replaces: status !== 'open',
    outcome: (after: NeedView) => ruledOutcome(ask, after, option?.label),
  };
}

function optionHint({ status, kind }: NeedView, choices: Choice[], { note }: Draft): string {
  if (status !== 'open') return 'change the ruling';
  if (note) return 'rule with the note';
  return choices.length === 1 && kind === 'credential' ? 'done' : 'rule';
}

const rule: Offer = ({ ask }, draft) => {
  if (!ask) return undefined;
  const choices = choicesOf(ask);
  return choices.map(({ press, option }) => ({
    ...ruling(ask, draft, option),
    name: optionActionName(option.key),
    keys: option.key === ask.recommendation ? [press, 'R'] : [press],
    hint: optionHint(ask, choices, draft),
  }));
};

const answerInWords: Offer = ({ ask }, draft) =>
  ask && draft.note?.trim()
    ? { ...ruling(ask, draft), name: 'answer', keys: ['enter'], hint: 'answer and close' }
    : undefined;

/** A note that was begun becomes the question. */
const askBack: Offer = ({ ask, ref }, { note }) =>
  ask && {
    name: 'comment',
    keys: ['c'],
    label: 'Ask back',
    role: 'words',
    operation: 'needs.comment',
    input: { id: lastingIdOf(ask) },
    prompt: {
      field: 'text',
      label: 'Ask back',
      hint: 'send; the ask stays open',
      initial: note ?? '',
      isMessage: true,
    },
    whyNot: whyNotOpen(ask),
    outcome: () => ({
      text: `Asked back. It stays open, and takes no default: ${ask.title}`,
      goesOn: true,
      notes: { [ref]: '' },
    }),
  };

/** A need that is held already can be held again, to send a note. */
const hold: Offer = ({ ask, ref }, { note = '' }) => {
  if (ask?.status !== 'open' || (ask.held && note === '')) return undefined;
  return {
    name: 'hold',
    keys: ['h'],
    label: 'Hold',
    ...holdCall(ask, { note }),
    outcome: (held: NeedView) => ({
      text: 'Held: it stays open until you rule, and takes no default.',
      more: proofWarnings(held),
      notes: { [ref]: '' },
      undo: ask.held ? undefined : undoBy(holdCall(ask, { release: true })),
    }),
  };
};

const release: Offer = ({ ask }) => {
  if (ask?.status !== 'open' || !ask.held) return undefined;
  return {
    name: 'release',
    keys: ['h'],
    label: 'Release the hold',
    hint: 'release',
    ...holdCall(ask, { release: true }),
    outcome: (released: NeedView, now) => ({ text: releaseWords(released, now), undo: undoBy(holdCall(ask)) }),
  };
};

const reopen: Offer = ({ ask, ref }, { note = '' }) => {
  if (!ask || ask.status === 'open' || ask.status === 'withdrawn') return undefined;
  const question = 'Its diff stays in the files. Undo anyway?';
  return {
    name: 'reopen',
    keys: ['h', 'u'],
    label: 'Undo',
    hint: 'reopen',
    ...holdCall(ask, { note }),
    confirmation: isInFiles(ask) ? { question, brief: question } : undefined,
    outcome: (held: NeedView) => ({ text: UNDONE, more: proofWarnings(held), notes: note ? { [ref]: '' } : {} }),
  };
};

export const NEED_ACTIONS = [rule, answerInWords, askBack, hold, release, reopen];

function undoOfMany(ruled: NeedView[]): Undo {
  const outcome = (attempts: Attempt[]): Outcome => {
    const undone = ruled.filter((_, at) => attempts[at] && attempts[at].error === undefined);
    const more = attempts.flatMap((attempt, at) => {
      const need = ruled[at] as NeedView;
      if (attempt.error !== undefined) return `Not undone: ${need.title} ${attempt.error}`;
      return undoWarnings(need, attempt.result as NeedView).map((warning) => `${need.title} ${warning}`);
    });
    return {
      text: `Undone ${undone.length} of ${ruled.length}. Each is open again, and held: it takes no default.`,
      more,
      isWarning: more.length > 0,
      shows: undone[0] && needRef(undone[0]),
      notes: Object.fromEntries(undone.map((need) => [needRef(need), need.ruling?.note ?? ''])),
    };
  };
  return { calls: ruled.map((need) => holdCall(need)), outcome };
}

export interface LeftOut {
  id: string;
  /** Empty where the need was not found. */
  title: string;
  reason: string;
}

export interface RuledMany {
  ruled: NeedView[];
  leftOut: LeftOut[];
}

/** What was left out comes first, as it still needs the person. */
function outcomeOfMany({ ruled, leftOut }: RuledMany): Outcome {
  const labelOf = ({ options, recommendation }: NeedView): string | undefined =>
    options.find(({ key }) => key === recommendation)?.label;
  return {
    text: `Took the recommendation on ${ruled.length} of ${ruled.length + leftOut.length}.`,
    more: [
      ...leftOut.map(({ id, title, reason }) => `Left out, as ${reason}: ${title || id}`),
      ...ruled.map((need) => `Ruled “${labelOf(need)}”: ${need.title}`),
    ],
    isWarning: leftOut.length > 0,
    notes: Object.fromEntries(ruled.map((need) => [needRef(need), ''])),
    undo: ruled.length > 0 ? undoOfMany(ruled) : undefined,
  };
}

/** Stands for the `ref` of an action on all the marked asks. */
export const MARKED = 'marked';

/** `marked` has each ask as it was shown, so that one which has changed since is left out. */
export function takeRecommendations(marked: readonly NeedRow[], noteOf: (ref: string) => string | undefined): Action {
  const needs = marked.map((need) => ({ id: need.id, digest: need.digest, note: noteOf(needRef(need)) || undefined }));
  return {
    name: 'take-recommendations',
    about: MARKED,
    keys: ['R'],
    label: `Take ${plural(needs.length, 'recommendation')}`,
    hint: `take the recommendation on ${needs.length} marked`,
    operation: 'needs.ruleRecommended',
    input: { needs },
    outcome: outcomeOfMany,
  };
}
