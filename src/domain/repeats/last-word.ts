import type { Need, Option } from '../../../schemas/need';
import type { Ruling } from '../../../schemas/ruling';
import { by } from '../order';
import { isPersonsComment } from '../rulings/comments';
import { applyOnOf, type NeedWithRulings, needStateOf } from '../rulings/state';
import { describeRuling } from '../rulings/wording';
import { millis } from '../time';
import { bareTitle, formerTitleOf, repeatsChange, repeatsTitle, type Subject } from './likeness';
import { WORD_STANDS_FOR } from './stances';

export interface Asked extends NeedWithRulings {
  subject: Subject;
}

/** What the person last said on one ask. */
interface Word extends Asked {
  ruling: Ruling;
  /** Absent for a hold, a comment, free text, a part, a withdrawal, a dispute, and an ask that has changed since. */
  chosen: Option | undefined;
}

export function isStandingWord(ruling: Ruling, now: number): boolean {
  return ruling.by === 'person' && millis(ruling.at) >= now - WORD_STANDS_FOR;
}

function wordOn(asked: Asked, now: number): Word[] {
  const { inForce, status, withdrawal } = needStateOf(asked);
  const comments = asked.remarks?.filter(isPersonsComment) ?? [];
  const said = [...asked.rulings.filter((ruling) => ruling.by === 'person'), ...comments].sort(
    by(({ at }) => millis(at)),
  );
  const ruling = withdrawal ?? (inForce?.by === 'person' && !inForce.hold ? inForce : said.at(-1));
  if (!ruling || !isStandingWord(ruling, now)) return [];
  const isChoice = ruling === inForce && status !== 'open' && !ruling.only;
  return [
    { ...asked, ruling, chosen: isChoice ? asked.need.options.find(({ key }) => key === ruling.key) : undefined },
  ];
}

/**
 * Whether `ask` repeats the title that `earlier` had when the person held it or asked back. Changing a title must not
 * shed that. Once the person has ruled on the new form, the old title is no longer spoken for.
 */
export function repeatsFormerTitle(ask: Subject, earlier: Asked): boolean {
  const { need, rulings, remarks = [], subject } = earlier;
  const title = formerTitleOf(need);
  if (title === undefined) return false;
  const { digest, inForce } = needStateOf(earlier);
  if (inForce && !inForce.hold) return false;
  const hasWordOnOldForm =
    rulings.some((ruling) => ruling.by === 'person' && ruling.digest !== digest) ||
    remarks.some((remark) => isPersonsComment(remark) && remark.of !== digest);
  return hasWordOnOldForm && repeatsTitle(ask, { ...subject, title: bareTitle(title) });
}

function choseDiff({ need, chosen }: Word): boolean {
  return chosen?.key === applyOnOf(need);
}

function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[.!。]$/, '');
}

/** The earlier options that this one reads like. Keys say nothing, as the asker picks them afresh. */
function readsLike(option: Option, { options }: Need): Option[] {
  const matches = (['label', 'consequence'] as const).map((field) =>
    options.filter((old) => folded(old[field]) === folded(option[field])),
  );
  return [...new Set(matches.filter(({ length }) => length === 1).flat())];
}

function agrees({ need, subject }: Asked, option: Option, word: Word): boolean {
  const like = readsLike(option, word.need);
  const isChosen = like.length === 1 && like[0] === word.chosen;
  const isSameChange = repeatsChange(subject, word.subject);
  if (option.key === applyOnOf(need)) return choseDiff(word) && (isSameChange || isChosen);
  const oldDiffKey = applyOnOf(word.need);
  // With a diff and one other option, that option is to leave things alone, whatever it is called.
  const isOnlyOtherWay = applyOnOf(need) !== '' && need.options.length === 2;
  if (!word.chosen) {
    const leavesAlone = like.length > 0 || isOnlyOtherWay;
    return oldDiffKey !== '' && leavesAlone && like.every(({ key }) => key !== oldDiffKey);
  }
  if (choseDiff(word) && isSameChange) return false;
  if (like.length > 0) return isChosen;
  return isOnlyOtherWay && oldDiffKey !== '' && !choseDiff(word) && word.need.options.length === 2;
}

function describeWord({ need, ruling }: Word): string {
  if (ruling.withdraws) return 'which the person withdrew';
  return isPersonsComment(ruling)
    ? `where the person asked back: "${ruling.note}"`
    : `where ${describeRuling(need, ruling)}`;
}

/**
 * Why nobody but the person may settle an ask with `key`, given the asks with its title. It gives nothing where the
 * person has said nothing on them lately, or where the option is shown to agree with what they said.
 */
export function whyAgainstWord(ask: Asked, key: string, repeated: Asked[], now: number): string | undefined {
  const [unread] = repeated.flatMap(({ unreadableRulings }) => unreadableRulings);
  if (unread) return `it repeats an ask whose ruling ${unread} cannot be read`;
  const isDoubted = (asked: Asked): boolean =>
    needStateOf(asked).doubted.some(({ at }) => millis(at) >= now - WORD_STANDS_FOR);
  const doubted = repeated.find(isDoubted);
  if (doubted) return `it repeats ${doubted.need.id}, on which there is an unverified word of the person's`;
  const words = repeated.flatMap((asked) => wordOn(asked, now)).sort(by(({ ruling }) => -millis(ruling.at)));
  const [last] = words;
  if (!last) return undefined;
  const option = ask.need.options.find((each) => each.key === key);
  return option && agrees(ask, option, last) ? undefined : `it repeats ${last.need.id}, ${describeWord(last)}`;
}
