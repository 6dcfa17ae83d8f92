import type { FilePart } from '../../../../schemas/evidence';
import type { Option } from '../../../../schemas/need';
import { isInFiles, overruledWarning } from '../../evidence/overruled';
import type { Identity } from '../../needs/ids';
import { countOfPersonsRulings, type NeedRow, type NeedView } from '../../needs/view';
import { DONE_OPTION, needsConfirmation, offeredOptions } from '../../rulings/offers';
import { describeRuling } from '../../rulings/wording';
import { askName, compact, proofWarnings, warningAfterRuling } from '../../words/needs';
import {
  type Action,
  asking,
  type Call,
  type Confirmation,
  type Draft,
  type Offer,
  type Offered,
  type Outcome,
  replacing,
  type Undo,
  undoBy,
} from '../action';
import { needRef } from '../subject';

export interface Choice {
  press: string;
  option: Option;
}

/** The keys that the screens and the other actions use on a need, in either case. */
const TAKEN = 'cghjkmopqruvxz@+';
/** Digits first. A need may have more options than there are digits. */
const SPARE = '1234567890abdefilw';

/** A longer diff is not approved until all of it has been shown. */
export const LONG_DIFF_LINES = 400;

const NOTHING_PICKED = 'No part of the diff is picked. Pick some, or go back to the whole diff.';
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

/** The ask as it was shown, and the person's last word on it. A call with these replaces that word and no later one. */
function asShown(need: NeedView): object {
  return { id: lastingIdOf(need), digest: need.digest, ifRulings: countOfPersonsRulings(need) };
}

export function holdCall(need: NeedView, more: object = {}): Call {
  return { operation: 'needs.hold', input: { ...asShown(need), ...more } };
}

function putBack(before: NeedView, now: NeedView): Outcome['follows'] {
  return replacing(asShown(before), asShown(now));
}

function reopenedWords(need: NeedRow): string {
  return `Undone: ${askName(need)} is open again, and held.`;
}

/** What an undo cannot take back. `before` is from before the asker could see the ruling. */
export function undoWarnings(before: NeedView, after: NeedView): string[] {
  return compact(after.seenAt !== before.seenAt && 'The agent had already seen your ruling.', overruledWarning(after));
}

/**
 * Puts back the person's ruling that this one replaced. Nobody else's can be put back, as it would become the person's
 * word, so any other ruling is undone by a hold. Its note and its part then become the draft again.
 */
function undoOfRuling(before: NeedView, after: NeedView, { note, part }: Draft): Undo {
  const said = (text: string, now: NeedView): Outcome => {
    const more = undoWarnings(before, now);
    return { text, more, isWarning: more.length > 0, follows: putBack(before, now) };
  };
  if (before.status === 'ruled' && before.ruling?.by === 'person') {
    const { key, note, only } = before.ruling;
    const call = { operation: 'needs.rule', input: { ...asShown(after), key, note, only, change: true } };
    const earlier = describeRuling(before, before.ruling, 'person');
    return undoBy<NeedView>(call, (now) => said(`Undone: on ${askName(now)} it stands again that ${earlier}.`, now));
  }
  const draft = { ref: needRef(after), note, part };
  return undoBy<NeedView>(holdCall(after), (held) => ({ ...said(reopenedWords(held), held), draft }));
}

function ruledOutcome(before: NeedView, after: NeedView, draft: Draft, label: string | undefined): Outcome {
  const { ruling, notWoken, notTrusted } = after;
  const how = `${ruling?.only ? ' in part' : ''}${ruling?.note ? ' with your note' : ''}`;
  const warning = warningAfterRuling(after);
  // The same ruling again writes nothing, so it has nothing to take back.
  const isNew = countOfPersonsRulings(after) > countOfPersonsRulings(before);
  return {
    text: `${label ? `Ruled “${label}”${how}` : 'Answered in words'} on ${askName(after)}.`,
    more: compact(warning, notWoken, ...proofWarnings(after)),
    isWarning: Boolean(warning || notTrusted),
    goesOn: before.status === 'open' && !warning && !notWoken && !notTrusted,
    draft: { ref: needRef(after), note: '', part: undefined },
    undo: isNew ? undoOfRuling(before, after, draft) : undefined,
  };
}

/** A hunk's number may name another hunk once the ask has changed. The part is then empty, and never the whole diff. */
export function partOf({ digest }: NeedRow, { part }: Draft): FilePart[] | undefined {
  return part && (part.digest === digest ? part.only : []);
}

export function isLongDiff({ evidence }: NeedView): boolean {
  const count = (diff: string): number => diff.trimEnd().split('\n', LONG_DIFF_LINES + 1).length;
  return evidence.files.reduce((sum, { diff }) => sum + count(diff), 0) > LONG_DIFF_LINES;
}

function rulingQuestion({ label, role, input }: Pick<Action, 'label' | 'role' | 'input'>): string {
  if (role === 'words') return 'Send your note as the answer?';
  return `Rule “${label}”${'only' in input && input.only ? ' for what you took' : ''}?`;
}

/** What to ask where one key or call could replace a ruling. The page has a step of its own for that. */
export function confirmationOf(action: Offered): Confirmation | undefined {
  if (!action.replaces) return action.confirmation;
  return asking(
    compact(action.confirmation?.brief, 'This replaces the ruling in force.', rulingQuestion(action)).join(' '),
  );
}

/** With no option, the note alone is the answer. */
function ruling(ask: NeedView, draft: Draft, option?: Option): Omit<Offered, 'name' | 'keys'> {
  const { kind, status } = ask;
  const applies = option?.key === ask.applyOn;
  const only = applies ? partOf(ask, draft) : undefined;
  const input = { ...asShown(ask), key: option?.key, note: draft.note ?? '', only, change: status === 'ruled' };
  const what = { label: option?.label ?? 'Answer in words', role: option ? 'option' : 'words', input } as const;
  const stale = applies && ask.evidenceState === 'stale' && 'Its diff no longer applies.';
  const last = ask.rulings.findLast(({ by, hold }) => by === 'person' && !hold);
  const widens = applies && !only && last?.only && 'This takes the whole diff, where you had taken a part.';
  const brief = compact(stale, widens, needsConfirmation(ask) && `This ask ${STAKES[kind] ?? 'may be risky'}.`).join(
    ' ',
  );
  return {
    ...what,
    operation: 'needs.rule',
    whyNot: status === 'withdrawn' ? whyNotOpen(ask) : only?.length === 0 ? NOTHING_PICKED : undefined,
    mustBeSeen: applies && isLongDiff(ask) ? 'body' : undefined,
    confirmation: brief ? { question: `${brief} ${rulingQuestion(what)}`, brief } : undefined,
    replaces: status !== 'open',
    outcome: (after: NeedView) => ruledOutcome(ask, after, draft, option?.label),
  };
}

function optionHint({ status, kind }: NeedView, choices: Choice[], { note }: Draft): string {
  if (status !== 'open') return 'change the ruling';
  if (note) return 'rule with the note';
  return choices.length === 1 && kind === 'credential' ? 'done' : 'rule';
}

export const rule: Offer = ({ ask }, draft) => {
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
      text: `Asked back on ${askName(ask)}.`,
      goesOn: true,
      draft: { ref, note: '' },
    }),
  };

function heldWords(need: NeedRow): string {
  return `Held ${askName(need)}.`;
}

/** A need that is held already can be held again, to send a note. */
const hold: Offer = ({ ask, ref }, { note = '' }) => {
  if (ask?.status !== 'open' || (ask.held && note === '')) return undefined;
  return {
    name: 'hold',
    keys: ['h'],
    label: 'Hold',
    ...holdCall(ask, { note }),
    outcome: (held: NeedView) => ({
      text: heldWords(held),
      more: proofWarnings(held),
      draft: { ref, note: '' },
      undo: ask.held
        ? undefined
        : undoBy<NeedView>(holdCall(held, { release: true }), (now) => ({
            text: `Undone: ${askName(ask)} is not held.`,
            follows: putBack(ask, now),
          })),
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
    outcome: (released: NeedView) => ({
      text: `Released the hold on ${askName(released)}.`,
      undo: undoBy<NeedView>(holdCall(released), (held) => ({ text: heldWords(held), follows: putBack(ask, held) })),
    }),
  };
};

const reopen: Offer = ({ ask, ref }, { note = '', part }) => {
  if (!ask || ask.status === 'open' || ask.status === 'withdrawn') return undefined;
  const only = ask.ruling?.only;
  // The part that was taken stays picked, so that the same button does not take the whole diff.
  const kept = part ?? (only && { digest: ask.digest, only });
  return {
    name: 'reopen',
    keys: ['h'],
    label: 'Reopen',
    ...holdCall(ask, { note }),
    confirmation: isInFiles(ask) ? asking('Its diff stays in the files. Reopen anyway?') : undefined,
    outcome: (held: NeedView) => ({
      text: `Reopened ${askName(held)}, and held it.`,
      more: proofWarnings(held),
      draft: { ref, part: kept, ...(note && { note: '' }) },
    }),
  };
};

export const NEED_ACTIONS = [rule, answerInWords, askBack, hold, release, reopen];
