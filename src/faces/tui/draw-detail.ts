import type { Question } from '../../../schemas/dialog';
import type { DialogView } from '../../domain/dialogs/view';
import { errorLines } from '../../domain/errors';
import { diffLines } from '../../domain/evidence/stored';
import type { Action } from '../../domain/inbox/action';
import { isOptional, OPTION_KEYS } from '../../domain/inbox/actions/dialogs';
import type { Planned } from '../../domain/inbox/actions/marked';
import { type Choice, choicesOf, isLongDiff, partOf } from '../../domain/inbox/actions/needs';
import { type Block, type Fact, type InboxItem, itemOf } from '../../domain/inbox/item';
import type { NeedView } from '../../domain/needs/view';
import { describePart } from '../../domain/rulings/ruling';
import { describeRuling } from '../../domain/rulings/wording';
import { trimmed, visible } from '../../domain/text/visible';
import { nameFrom, sentence } from '../../domain/text/words';
import { fieldWords, memberWords, questionWords } from '../../domain/words/dialogs';
import { fileWords, notPlainWords } from '../../domain/words/diffs';
import { askName, compact, earlierSentences, evidenceWords, optionTags } from '../../domain/words/needs';
import type { Review } from '../../domain/words/review';
import { askedParts, contextParts, grantLines, previewLines, stateLines, verbatim } from '../terminal/dialog-lines';
import { type Display, flowed, folded, painted, paragraph, prose, sections, titled } from '../terminal/layout';
import {
  amendmentLines,
  attachmentLines,
  commentLines,
  evidenceLines,
  evidenceWarning,
  fileLines,
  paintedDiff,
  rulingLines,
  threadLines,
} from '../terminal/need-lines';
import { reviewLines } from '../terminal/session-table';
import { truncate } from '../terminal/text';
import { withSign } from './draw-list';
import { frameCache } from './screen';
import {
  type Question as Asked,
  type Form,
  formOf,
  isChanged,
  isPicked,
  type Picking,
  type Piece,
  type Row,
  type State,
  selectedDraft,
  selectedSubject,
} from './state';

export interface Detail {
  title: string;
  /** Paragraphs. They stay in view while the diff scrolls, where the pane is tall enough. */
  parts: string[][];
  /** `lead` is how many lines lie between the first file's name and its first change. */
  diff?: { lines: string[]; lead: number };
  /** All of it must be shown before the person can say yes to it. */
  mustBeSeen?: boolean;
  /** How many of its last lines are what "always" would grant. */
  grants?: number;
}

/** A diff or a dialog may be 4 MiB, and a last message 64 KiB. */
const cachedDiff = frameCache<Detail['diff']>();
const cachedText = frameCache<string[]>();

function diffOf(need: NeedView, display: Display): Detail['diff'] {
  const lines = evidenceLines(need, display).map((line) => folded(line, display));
  const first = diffLines(need.evidence.files[0]?.diff ?? '');
  const changedAt = first.findIndex(({ kind }) => kind === 'added' || kind === 'removed');
  const isNameOneLine = lines[0]?.length === 1;
  return { lines: lines.flat(), lead: isNameOneLine ? lines.slice(1, 1 + changedAt).flat().length : 0 };
}

function choiceLines(need: NeedView, { press, option }: Choice, { colours, width }: Display): string[] {
  const indent = '    ';
  const room = width - indent.length;
  const isStale = need.evidenceState === 'stale' && need.applyOn === option.key;
  const usual = optionTags(isStale ? { ...need, applyOn: '' } : need, option.key);
  const tags = compact(...usual, isStale && 'its diff is stale').join(', ');
  const label = [
    ...prose(option.label, room).map(colours.bold),
    ...(tags ? prose(`(${tags})`, room).map(isStale ? colours.red : colours.green) : []),
  ];
  const consequence = prose(option.consequence, room).map(colours.dim);
  const [first = '', ...rest] = flowed([...flowed(label, ' ', room), ...consequence], '  ', room);
  return [`${colours.bold(colours.cyan(`[${press}]`))} ${first}`, ...rest.map((line) => indent + line)];
}

/** A long first diff must not hide that there are others. */
function fileNames({ evidence: { files }, pane }: NeedView, { colours, width }: Display): string[] {
  if (files.length < 2) return [];
  const names = files.map(({ path }) => visible(nameFrom(pane.cwd, path)));
  return [truncate(`${colours.bold(`${files.length} files:`)} ${names.join(', ')}`, width)];
}

/** The paragraphs of an ask, without its diff. `head` has its facts. */
function askParts(need: NeedView, head: string[], warnings: string[][], display: Display): string[][] {
  const { colours, width } = display;
  const note = paragraph(trimmed(need.evidence.note) && `Evidence: ${trimmed(need.evidence.note)}`, display);
  // Only the latest exchange stands above the options, which a long thread would push out of sight.
  const latest = Math.max(0, need.comments.length - 2);
  return [
    [...head, ...(need.evidenceState === 'fresh' ? [] : evidenceWarning(need, display).map(colours.bold))],
    ...warnings,
    paragraph(earlierSentences(need, display.reader), display, 'yellow'),
    prose(need.why, width),
    threadLines(need, display, latest),
    choicesOf(need).flatMap((choice) => choiceLines(need, choice, display)),
    note.map((line, at) => (at > 0 ? line : line.replace(/^\S+/, colours.bold))),
    amendmentLines(need, display),
    attachmentLines(need, display, 'O opens them'),
    paragraph(notPlainWords(need), display, 'yellow'),
    latest > 0 ? [colours.dim('Earlier in the thread'), ...commentLines(need.comments.slice(0, latest), display)] : [],
    rulingLines(need, display, []),
    fileNames(need, display),
  ];
}

/** How many pieces on each side of the one shown are in the strip. */
const STRIP_REACH = 7;

function pieceLines(need: NeedView, { path, hunk, of }: Piece, { colours, width }: Display): string[] {
  const files = need.evidence.files.filter((file) => file.path === path);
  const [file] = files;
  if (of === 1 || !file) return files.flatMap((each) => fileLines(each, need, colours));
  const starts = diffLines(file.diff).flatMap(({ kind }, at) => (kind === 'hunk' ? [at] : []));
  const name = [`${nameFrom(need.pane.cwd, path)}, hunk ${hunk} of ${of}`, fileWords(file, need)];
  return [
    ...prose(name.filter(Boolean).join(', '), width).map(colours.bold),
    ...paintedDiff(file.diff, colours).slice(starts[hunk - 1], starts[hunk]),
  ];
}

function stripOf({ pieces, at }: Picking, { colours }: Display): string {
  const from = Math.max(0, at - STRIP_REACH);
  const signs = pieces.slice(from, at + STRIP_REACH + 1).map(({ isTaken }, offset) => {
    const sign = isTaken === undefined ? '·' : isTaken ? colours.green('y') : colours.red('n');
    return from + offset === at ? `[${sign}]` : sign;
  });
  return signs.join(' ');
}

export function pickerDetail(picking: Picking, display: Display): Detail {
  const { colours, width } = display;
  const { need, pieces, at } = picking;
  const taken = pieces.filter(({ isTaken }) => isTaken).length;
  const facts = [stripOf(picking, display), `${taken} of ${pieces.length} taken`, colours.dim('the rest is left')];
  const warning = need.evidenceState === 'fresh' ? [] : evidenceWarning(need, display);
  const lines = cachedText(['piece', need.id, need.digest, at, width], () =>
    pieceLines(need, pieces[at] as Piece, display).flatMap((line) => folded(line, display)),
  );
  const head = [...flowed(facts, '   ', width), ...warning];
  return { title: `Take part: ${need.title}`, parts: [head], diff: { lines, lead: 0 }, mustBeSeen: isLongDiff(need) };
}

/** Each ask that is taken stands with its reason and its diff, as it would by itself. */
export function reviewDetail(plans: Planned[], display: Display): Detail {
  const linesOf = (plan: Planned): string[] => [
    ...paragraph(askName(plan.ask), display, 'bold'),
    ...paragraph(plan.words, display, plan.isTaken ? 'cyan' : 'yellow', '  '),
    ...(plan.isTaken
      ? [...paragraph(plan.ask.why, display, undefined, '  '), ...(diffOf(plan.ask, display)?.lines ?? [])]
      : []),
  ];
  const lines = cachedText(['review', plans, display.width], () => plans.flatMap(linesOf));
  return { title: 'The marked asks', parts: [lines], mustBeSeen: true };
}

/** The text that a confirmation would send. */
export function shownDetail({ action, shows = '' }: Asked, display: Display): Detail {
  return { title: action.label, parts: [verbatim(shows).flatMap((line) => folded(line, display))], mustBeSeen: true };
}

export function changesDetail(review: Review, display: Display): Detail {
  const lines = cachedText(['changes', review, display.width], () =>
    reviewLines(review, display).flatMap((line) => folded(line, display)),
  );
  return { title: 'Its changes', parts: [lines] };
}

function askedLines(dialog: DialogView, display: Display): string[] {
  const howToReveal = dialog.revealed ? 'v masks it again.' : 'v reveals it.';
  // A dialog's id is a hash of its content.
  return cachedText(['dialog', dialog.id, dialog.revealed, dialog.status, display.width], () =>
    sections(...askedParts(dialog, display, howToReveal)).flatMap((line) => folded(line, display)),
  );
}

/** A form has the labels of `stored`. `shown` is the same question, with its exact text where that is revealed. */
function questionLines(stored: Question, shown: Question, at: number, form: Form, display: Display): string[] {
  const { question, options } = shown;
  const { colours, width } = display;
  const { labels = [], typed: text = '' } = form.filled[at] ?? {};
  const pick = compact(...labels, (shown.multiSelect || labels.length === 0) && text);
  const named = shown.field ? `${question}:` : question;
  if (at < form.at && isPicked(form, at)) return prose(`✓ ${named} ${pick.join(', ')}`, width).map(colours.green);
  if (at < form.at && isOptional(shown)) return prose(`- ${named} left out`, width).map(colours.dim);
  const isPresent = at === form.at;
  const keyed = (key: string, lines: string[]): string[] =>
    lines.map((line, row) => `${row > 0 ? '   ' : colours.cyan(key)} ${line}`);
  const optionLines = options.flatMap(({ label, description, preview }, place) => {
    const key = isPresent && OPTION_KEYS[place] ? `[${OPTION_KEYS[place]}]` : ' - ';
    const isChosen = labels.includes(stored.options[place]?.label ?? label);
    const lines = prose(`${isChosen ? '✓ ' : ''}${label}${description && `: ${description}`}`, width - 4);
    return [
      ...keyed(key, isChosen ? lines.map(colours.green) : lines),
      ...previewLines(preview, display).flatMap((line) => folded(line, display)),
    ];
  });
  const typed = text && `✓ ${text}`;
  const invitation = shown.onlyOptions ? 'Type a label' : options.length > 0 ? 'Type your own answer' : 'Type it';
  const lines = [
    ...prose(questionWords(shown), width).map(colours.bold),
    ...paragraph(fieldWords(shown), display),
    ...optionLines,
    ...(isPresent || typed ? keyed(isPresent ? '[t]' : '   ', prose(typed || invitation, width - 4)) : []),
  ];
  return isPresent ? lines : lines.map(colours.dim);
}

/** Answered questions shrink to a line, which keeps the present one in view. */
function formParts({ questions = [] }: DialogView, shown: DialogView, form: Form, display: Display): string[][] {
  const parts = questions.map((each, at) => questionLines(each, shown.questions?.[at] ?? each, at, form, display));
  const done = Math.max(0, form.at);
  return [parts.slice(0, done).flat(), ...parts.slice(done)];
}

function answerLines(actions: Action[], { colours, width }: Display): string[] {
  const offered = actions.filter(({ role, whyNot }) => role === 'answer' && !whyNot);
  const choices = offered.map(({ keys, hint }) => `${colours.cyan(`[${keys[0]}]`)} ${visible(hint)}`);
  return flowed(choices, '  ', width);
}

/** All of a dialog, with every long line wrapped. Its length does not depend on the pane's height. */
function dialogDetail(
  state: State,
  dialog: DialogView,
  { title, facts, actions }: InboxItem,
  display: Display,
): Detail {
  const shown = state.exact?.id === dialog.id ? state.exact : dialog;
  const jump = state.selected.session?.loc ? 'Press o to go to its pane.' : 'We know of no tmux pane for it.';
  const form = dialog.answerable ? formOf(state, dialog) : { at: -1, filled: [] };
  const head = [
    ...factLines(facts, display),
    display.colours.dim(visible(`Folder: ${dialog.cwd}`)),
    ...contextParts(shown, display).flat(),
    ...(dialog.questions?.length ? [] : answerLines(actions, display)),
    ...stateLines(dialog, display),
    ...paragraph(dialog.status === 'open' && !dialog.answerable && jump, display, 'cyan'),
    ...noteLines(state, display),
  ];
  const members = (state.selected.same ?? []).map((member) =>
    truncate(`  ${visible(memberWords(member))}`, display.width),
  );
  const grants = grantLines(
    { ...shown, suggestions: dialog.suggestions, ...(members.length > 0 && { always: [] }) },
    display,
  ).flatMap((line) => folded(line, display));
  const lines = sections(
    head.flatMap((line) => folded(line, display)),
    paragraph(shown.message, display),
    ...formParts(dialog, shown, form, display),
    askedLines(shown, display),
    titled('Asked by (e lists each by itself)', members, display),
    grants,
  );
  return { title, parts: [lines], mustBeSeen: true, grants: grants.length && grants.length + 1 };
}

function tonedLines({ text, tone }: Pick<Fact, 'text' | 'tone'>, { colours, width }: Display): string[] {
  return prose(text, width).map((line) => painted(line, tone, colours));
}

/** The extra facts are shown only where they take no further line. */
function factLines(facts: Fact[], display: Display): string[] {
  const { colours, width } = display;
  const word = ({ text, tone = 'calm', mark }: Fact): string =>
    mark ? withSign(mark, text, display) : painted(visible(text), tone, colours);
  const lines = (some: Fact[]): string[] => flowed(some.map(word), colours.dim(' · '), width);
  const [fewer, all] = [lines(facts.filter(({ isExtra }) => !isExtra)), lines(facts)];
  return all.length === fewer.length ? all : fewer;
}

function wayWords({ by, loc }: Block & { type: 'way' }): string {
  if (by === 'reply') return 'Press r to reply.';
  return loc
    ? 'Answer it in its own pane: Enter takes you there.'
    : 'Answer it in its own terminal. We know of no tmux pane for it.';
}

function blockLines(block: Block, display: Display): string[] {
  const { width } = display;
  switch (block.type) {
    case 'text':
      return tonedLines(block, display);
    case 'message': {
      const { text, label } = block;
      const lines = cachedText(['message', text, label, width], () => prose(text, width, label ? '  ' : ''));
      return label ? titled(label, lines, display) : lines;
    }
    case 'verbatim':
      return verbatim(block.text).flatMap((line) => folded(line, display));
    case 'link':
      return paragraph(block.text, display, 'cyan');
    case 'way':
      return paragraph(wayWords(block), display, 'cyan');
    // These two are laid out together with the item's facts, in `detailOf`.
    case 'ask':
    case 'dialog':
      return [];
  }
}

function fateLines({ ask, content }: Row, display: Display): string[] {
  if (content?.why) return stateLines(content, display);
  if (!ask || ask.status === 'open') return paragraph('It left the list while it was selected.', display, 'yellow');
  if (ask.status === 'withdrawn') return paragraph('This ask was withdrawn.', display, 'yellow');
  return paragraph(
    sentence(`settled elsewhere: ${describeRuling(ask, ask.ruling, display.reader)}`),
    display,
    'yellow',
  );
}

/** What went wrong while the row was shown or read. */
function alarmLines(state: State, display: Display): string[] {
  const { loaded } = state;
  const changed = isChanged(state) ? ['This ask changed after it was shown. Read it again.'] : [];
  const trouble = loaded?.error ? errorLines(loaded.error) : (loaded?.warnings ?? []);
  return paragraph([...changed, ...trouble], display, 'red').map(display.colours.bold);
}

/** All that would go with a ruling or an answer. */
function noteLines(state: State, display: Display): string[] {
  const [draft, ask] = [selectedDraft(state), state.loaded?.ask];
  const part = ask && partOf(ask, draft);
  const taken = part && `Your part of the diff: ${describePart(part, ask.pane.cwd) || 'nothing'}. p changes it.`;
  return paragraph(compact(draft.note && `Your note: ${draft.note}`, taken), display, 'cyan');
}

export function detailOf(state: State, display: Display): Detail {
  const subject = selectedSubject(state);
  const { ask, content } = subject;
  const item = itemOf(subject, display.now);
  const { title, facts, warnings, body } = item;
  if (subject.isGone)
    return {
      title,
      parts: [fateLines(subject, display), paragraph(!state.entry && 'Enter goes to the next.', display)],
    };
  if (content) return dialogDetail(state, content, item, display);
  const head = factLines(facts, display);
  const blocks = body.map((block) => blockLines(block, display));
  // The line on how a diff stands may be a warning itself.
  const warned = warnings
    .filter(({ text }) => !ask || text !== evidenceWords(ask))
    .map((each) => tonedLines(each, display));
  const alarms = alarmLines(state, display);
  if (!ask) return { title, parts: [alarms, head, ...warned, ...blocks] };
  const parts = [blocks.flat(), alarms, noteLines(state, display), ...askParts(ask, head, warned, display)];
  const key = [ask.digest, JSON.stringify([ask.ruling?.only, ask.evidence.links]), ask.pane.cwd, display.width];
  return { title, parts, diff: cachedDiff(key, () => diffOf(ask, display)), mustBeSeen: isLongDiff(ask) };
}
