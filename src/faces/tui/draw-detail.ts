import type { BoardRow } from '../../app/board/read';
import type { NeedView } from '../../domain/needs/view';
import { describeRuling } from '../../domain/rulings/wording';
import type { ReplyRow } from '../../domain/sessions/replies';
import type { Status } from '../../domain/sessions/roll-up';
import type { SessionRow } from '../../domain/sessions/rows';
import { plural, sentence } from '../../domain/text/words';
import type { Display } from '../terminal/colours';
import { stateLines } from '../terminal/dialog-lines';
import { flowed, prose } from '../terminal/layout';
import { paintMark } from '../terminal/session-table';
import { visible } from '../terminal/text';
import { notAnswerableWords } from '../words/dialogs';
import { fateOfReply } from '../words/done';
import { errorLines } from '../words/errors';
import { headlineOf } from '../words/headline';
import { ageOf, withBranch } from '../words/needs';
import { explain, gistOf, MARK_WORDS, waitWord } from '../words/sessions';
import { usageParts } from '../words/usage';
import { dialogDetail } from './draw-dialog';
import { pastLines } from './draw-history';
import { askParts, type Diff, drawnDiff } from './draw-need';
import { hostFacts, signOf } from './draw-row';
import { frameCache } from './frame-cache';
import type { State } from './state';

export interface Detail {
  /** Paragraphs. They stay in view while the diff scrolls, where the pane is tall enough. */
  parts: string[][];
  diff?: Diff;
  /** It is a dialog's content, all of which must be shown before it can be allowed. */
  mustBeSeen?: true;
}

const BOARD_WORDS =
  'A few named lines that you and your agents both read and write at any time, such as what to do next. They stop no turn.';
const OWNER_WORDS = { both: 'either side may write it', user: 'only you may write it', flow: "it is the flow's" };

/** A last message may be 64 KiB. */
const cachedMessage = frameCache<string[]>();

function sessionParts(session: SessionRow, { colours, width, now }: Display): string[][] {
  const { mark, health, wait, message, notSorted, foldedInto } = session;
  const facts = [
    paintMark(`${signOf(mark, now)} ${MARK_WORDS[mark]} for ${ageOf(session.since, now)}`, mark, colours),
    ...[waitWord(session) ?? []].flat(),
    colours.dim(withBranch(session.project, session.branch)),
    health === 'unknown' ? colours.magenta('health unknown') : colours.dim(health),
    ...usageParts(session).map((part) => colours.dim(part)),
  ];
  const meaning = explain(session) === gistOf(session) ? '' : sentence(explain(session));
  const inPane = session.loc
    ? 'Answer it in its own pane: Enter takes you there.'
    : 'Answer it in its own terminal. We know of no tmux pane for it.';
  const whereToAnswer = wait?.type === 'turn' ? 'Press r to reply.' : inPane;
  const say = (text: string | null | undefined): string[] => (text ? prose(text, width) : []);
  return [
    [
      ...flowed(facts, colours.dim(' · '), width),
      ...say(notSorted && `Not sorted: ${notSorted}.`).map(colours.magenta),
    ],
    say(meaning),
    cachedMessage([message, width], () => say(message)),
    (wait?.options ?? []).flatMap((option) => prose(`- ${option}`, width)),
    ...session.dialogs.map(({ id, why }) => say(id === null && why ? notAnswerableWords(why) : '')),
    say(foldedInto ? `It waits for your ruling on ${foldedInto}.` : wait && whereToAnswer).map(colours.cyan),
    say(`${session.cwd} · session ${session.id}`).map(colours.dim),
  ];
}

function replyParts(reply: ReplyRow, session: SessionRow | undefined, { colours, width, now }: Display): string[][] {
  const { status, why, at, text, heldBack } = reply;
  const fate = status === 'queued' ? 'Queued: its session takes it once no turn is running.' : fateOfReply(reply);
  const keys = heldBack ? 's sends it anyway, and x clears it' : 'x clears it';
  return [
    prose(`${fate} Written ${ageOf(at, now)} ago; ${keys}.`, width).map(why ? colours.red : colours.dim),
    prose(text, width),
    heldBack && session?.message ? [colours.bold('It would now answer'), ...prose(session.message, width, '  ')] : [],
  ];
}

function lineParts({ value, about, whose, at, by }: BoardRow, { colours, width, now }: Display): string[][] {
  const facts = prose(`Written ${ageOf(at, now)} ago by the ${by}; ${OWNER_WORDS[whose] ?? whose}.`, width);
  return [[...(about ? prose(about, width) : []), ...facts].map(colours.dim), prose(value, width)];
}

function overviewParts(status: Status, { search, projectView }: State, display: Display): string[][] {
  const { colours, width } = display;
  const { length: unseen } = status.undelivered;
  return [
    projectView?.type === 'only' ? prose(`Only ${projectView.project} is shown. P shows every project.`, width) : [],
    prose(search.trim() ? `No ask matches “${search}”. Esc shows them all.` : headlineOf(status), width),
    status.needsYou === 0 ? prose('A new ask appears here as soon as an agent files it.', width).map(colours.dim) : [],
    unseen > 0 ? prose(`${plural(unseen, 'ruling')} not yet seen by the asker.`, width).map(colours.dim) : [],
  ];
}

function fateOf(view: NeedView | undefined): string {
  if (!view || view.status === 'open') return 'It left the list while it was selected.';
  return view.status === 'withdrawn'
    ? 'This ask was withdrawn.'
    : sentence(`settled elsewhere: ${describeRuling(view, view.ruling)}`);
}

function needDetail({ loaded, guard, notes }: State, display: Display): Detail {
  const { colours, width } = display;
  const alarm = (lines: string[]): string[] =>
    lines.flatMap((line) => prose(line, width)).map((line) => colours.bold(colours.red(line)));
  if (!loaded?.view) return { parts: [alarm(loaded?.error ? errorLines(loaded.error) : [])] };
  const { view, warnings } = loaded;
  const note = notes[view.id];
  const parts = [
    alarm([...(guard.isChanged ? ['This ask changed after it was shown. Read it again.'] : []), ...warnings]),
    note ? prose(`Your note: ${note}`, width).map(colours.cyan) : [],
    ...askParts(view, display),
  ];
  return { parts, diff: drawnDiff(view, display) };
}

export function detailOf(state: State, display: Display): Detail {
  const { colours, width } = display;
  const { selected: row } = state;
  const { status } = state.statusResult;
  switch (row.type) {
    case 'need': {
      const detail = needDetail(state, display);
      return row.past ? { ...detail, parts: [pastLines(row.past, display), ...detail.parts] } : detail;
    }
    case 'past':
      return { parts: [pastLines(row.past, display)] };
    case 'dialog': {
      const { dialog, error } = state.loaded ?? {};
      if (dialog) return { parts: [dialogDetail(state, dialog, row.session, display)], mustBeSeen: true };
      return { parts: [(error ? errorLines(error) : []).flatMap((line) => prose(line, width)).map(colours.red)] };
    }
    case 'session':
      return { parts: sessionParts(row.session, display) };
    case 'reply':
      return { parts: replyParts(row.reply, row.to, display) };
    case 'line':
      return { parts: lineParts(row.line, display) };
    case 'new-line':
      return { parts: [prose(BOARD_WORDS, width)] };
    case 'host': {
      const isSilent = status?.hosts.some(({ host, silent }) => host === row.host && silent);
      const advice = `Its sessions may need you without our knowing. Check that \`needs tick\` runs on ${visible(row.host)}.`;
      const facts = status ? hostFacts(status, row.host, display) : [];
      return { parts: [facts, isSilent ? prose(advice, width).map(colours.dim) : []] };
    }
    case 'trouble':
      return { parts: [row.lines.flatMap((line) => prose(line, width))] };
    case 'gone': {
      const { view, dialog } = state.loaded ?? {};
      const fate = dialog?.why ? stateLines(dialog, display) : prose(fateOf(view), width).map(colours.yellow);
      return { parts: [fate, prose('Enter goes to the next.', width)] };
    }
    case 'no-asks':
      return { parts: status ? overviewParts(status, state, display) : [] };
  }
}
