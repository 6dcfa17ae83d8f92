import { isPutOff } from '../deferral';
import { dialogTitle } from '../dialogs/content';
import { hostsOf } from '../dialogs/same';
import type { DialogView } from '../dialogs/view';
import type { HistoryEntry } from '../history/entries';
import type { NeedView } from '../needs/view';
import { dialogPath, needPath } from '../notices/paths';
import type { Mark } from '../sessions/mark';
import { isHealthInDoubt, isOwnAsk, type SessionRow } from '../sessions/rows';
import { cut, rowOf } from '../text/visible';
import { sentence } from '../text/words';
import { notAnswerableWords } from '../words/dialogs';
import { accountOf, whenOf, whoseOf } from '../words/history';
import {
  ageOf,
  compact,
  dangersOf,
  deferralWords,
  originOf,
  PUT_OFF,
  stateOf,
  type Tone,
  timeWords,
  toneOfImpact,
  toneOfNeed,
  withBranch,
} from '../words/needs';
import {
  activityWords,
  changesWords,
  describeQuota,
  earlierExchanges,
  explain,
  fateOfReply,
  gistOf,
  knownUsageParts,
  markWords,
  notesOn,
  recipientName,
  replyName,
  textOfReply,
  troubleOf,
  waitWord,
  whereOf,
} from '../words/sessions';
import type { Action, Draft, Offer } from './action';
import { BOARD_ACTIONS } from './actions/board';
import { DIALOG_ACTIONS } from './actions/dialogs';
import { NEED_ACTIONS } from './actions/needs';
import { putOff } from './actions/put-off';
import { SESSION_ACTIONS } from './actions/sessions';
import { mendSpot } from './actions/spots';
import { STEERING_ACTIONS } from './actions/steering';
import { isListedByDialogs, nameOf, pathOf, type Subject, type SubjectOf } from './subject';

// What every screen draws. All text in an item is as its author wrote it: the screen makes it safe to show.

export interface Fact {
  text: string;
  /** Without one, it is an aside. */
  tone?: Tone;
  /** The mark whose sign goes with it. */
  mark?: Mark;
  /** A screen that is short of room leaves it out. */
  isExtra?: true;
  /** It may take several lines of a phone, so the page leaves it out. */
  isPath?: true;
}

export type Block =
  | { type: 'text'; text: string; tone?: Tone }
  /** Markdown, from an agent or the person. */
  | { type: 'message'; text: string; label?: string; isEarlier?: true }
  /** Every character counts, as in a command. */
  | { type: 'verbatim'; text: string }
  | { type: 'link'; path: string; label: string; text?: string }
  /** Says how the session is answered. A screen adds its own way to the pane or the reply. */
  | { type: 'way'; by: 'pane' | 'reply'; host: string; loc: string | null }
  | { type: 'ask'; ask: NeedView }
  | { type: 'dialog'; content: DialogView };

/** An item in one line of a list. */
export interface Line {
  state?: Fact;
  /** Set on all that waits for the person. */
  kind?: string;
  age?: string;
  pane?: string | null;
  branch?: string | null | undefined;
  isHighImpact?: boolean;
  /** The item's title stands before the text. */
  isNamed?: true;
  tag?: Fact | false;
  text: string;
  tone?: Tone;
  /** Its session's task, which tells the sessions of one project apart. */
  task?: string | undefined;
}

/** An item in a few lines of a list. */
export interface Card {
  heading: string;
  mark?: Mark;
  task?: string;
  text: string;
  note?: string | false | null | undefined;
  tags: Fact[];
  byline: string;
}

export interface InboxItem extends Pick<Subject, 'ref' | 'type' | 'version'> {
  title: string;
  line: Line;
  card?: Card;
  facts: Fact[];
  warnings: Fact[];
  body: Block[];
  actions: Action[];
}

type Words = Pick<InboxItem, 'title' | 'line' | 'card'> & Partial<Pick<InboxItem, 'facts' | 'warnings' | 'body'>>;

/** Every action, in the order in which screens offer them. Of two with one key, the first has it. */
const ACTIONS: Offer[] = [
  ...DIALOG_ACTIONS,
  ...NEED_ACTIONS,
  ...SESSION_ACTIONS,
  ...STEERING_ACTIONS,
  putOff,
  ...BOARD_ACTIONS,
  mendSpot,
];

const DIALOG_STATES = { permission: 'permit', form: 'answer', plan: 'approve' };
const OWNERS = { both: '', user: '; only you may write it', flow: '; only agents may write it' };
const HEALTH_UNKNOWN: Fact = { text: 'health unknown', tone: 'doubt' };
/** A board line may be 256 KiB, so a list has only its start. */
const MOST_IN_LINE = 400;

function text(words: string | false | null | undefined, tone?: Tone): Block | false {
  return words ? { type: 'text', text: words, ...(tone && { tone }) } : false;
}

function pastBlocks(past: HistoryEntry): Block[] {
  const account = `${whenOf(past)} · ${whoseOf(past)} · ${accountOf(past, 'person')}`;
  return compact(text(account, 'news'), text(past.note && `Note: ${past.note}`));
}

function askWarnings(ask: NeedView, now: number): Fact[] {
  return compact<Fact>(
    isPutOff(ask) && { text: deferralWords(ask, now), tone: 'plain' },
    ask.held && { text: 'You hold it: it stays open until you rule, and takes no default.', tone: 'plain' },
    ...dangersOf(ask).map((text): Fact => ({ text, tone: 'danger' })),
    ask.overdue && { text: 'Its deadline has passed. Rule or hold it now, or it takes its default.', tone: 'due' },
  );
}

function needWords({ need, ask, past }: SubjectOf<'need'>, now: number): Words {
  const { id, title, kind, impact, createdAt, branch } = need;
  const state: Fact = { text: stateOf(need, now, 'person'), tone: toneOfNeed(need) };
  const risk: Fact = { text: `${impact} impact`, tone: toneOfImpact(need) };
  const tags = compact<Fact>(state, { text: kind, tone: 'plain' }, impact !== 'low' && risk);
  const age = ageOf(createdAt, now);
  const byline = `${originOf(need)} · ${timeWords(createdAt, need, now)}`;
  return {
    title,
    line: { state, kind, age, branch, isHighImpact: impact === 'high', text: title },
    card: { heading: title, text: need.why, tags, byline },
    facts: compact<Fact>(
      ...tags,
      impact === 'low' && { text: risk.text },
      !need.reversible && { text: 'not reversible', tone: 'danger' },
      need.amendedAt && { text: 'amended', tone: 'waiting' },
      { text: originOf(need) },
      { text: `${age} ago` },
      { text: need.pane.cwd, isExtra: true, isPath: true },
      { text: id, isExtra: true },
    ),
    warnings: ask ? askWarnings(ask, now) : [],
    body: compact<Block>(...(past ? pastBlocks(past) : []), ask && { type: 'ask', ask }),
  };
}

/** The card of a session, or of one of its dialogs. */
function waitCard(session: SessionRow, own: Pick<Card, 'text' | 'tags'>, since: string, now: number): Card {
  const { host, agent, mark, loc, project, branch, notSorted, changes } = session;
  return {
    ...own,
    heading: `${withBranch(project, branch)} on ${host} ${loc ?? ''}`.trim(),
    mark,
    task: rowOf(session.task),
    note: (notSorted && `Not sorted: ${notSorted}`) || (changes && !session.turn && changesWords(changes)),
    tags: compact(...own.tags, isHealthInDoubt(session) && HEALTH_UNKNOWN),
    byline: [agent, timeWords(since, session, now), ...knownUsageParts(session)].join(' · '),
  };
}

function toneOfSession(session: SessionRow): Tone {
  return isOwnAsk(session)
    ? 'asking'
    : session.failure || session.stalled
      ? 'danger'
      : session.unread
        ? 'news'
        : 'calm';
}

/** One word for it in a list. A stalled session keeps its mark, but that would read as calm. */
function stateWord({ mark, stalled, failure }: SessionRow): string {
  return (
    stalled?.cause ??
    (failure && { crash: 'crashed', limit: 'limited', error: 'failed' }[failure.cause]) ??
    markWords(mark)
  );
}

function sessionLine(session: SessionRow, now: number): Line {
  const { mark, since, loc, branch, wait, notSorted, stalled, unread, changes, task } = session;
  const shared = { age: ageOf(stalled?.since ?? since, now), branch, text: explain(session, now), task };
  if (!isOwnAsk(session) && !isPutOff(session)) {
    const state: Fact = { text: stateWord(session), mark: stalled ? 'errored' : mark };
    const files =
      changes?.files &&
      !session.turn &&
      ({ text: changesWords({ ...changes, commits: 0, names: [] }), tone: 'calm' } as const);
    const tone = stalled || unread || session.failure ? 'plain' : 'calm';
    return {
      ...shared,
      state,
      pane: task ? null : loc,
      tag: (isHealthInDoubt(session) && HEALTH_UNKNOWN) || files || false,
      tone,
    };
  }
  return {
    ...shared,
    state: {
      text: isPutOff(session) ? PUT_OFF : wait?.type === 'turn' && !session.noReply ? 'reply' : 'in pane',
      tone: 'asking',
    },
    kind: waitWord(session) ?? '',
    tag: Boolean(notSorted) && { text: 'Not sorted', tone: 'doubt' },
    text: shared.text || whereOf(session),
  };
}

function sessionBody(session: SubjectOf<'session'>['session'], now: number): Block[] {
  const { id, host, loc, cwd, task, wait, dialogs, foldedInto, noReply, changes, activity } = session;
  const message = session.unread?.message ?? session.message;
  const open = dialogs.flatMap(({ id, type, text: asked, why }) =>
    compact<Block>(
      asked && { type: 'verbatim', text: asked },
      id ? { type: 'link', path: dialogPath(id), label: `Open this ${type}` } : text(why && notAnswerableWords(why)),
    ),
  );
  const by = wait?.type === 'turn' && !noReply ? 'reply' : 'pane';
  const waitsOn = 'It waits for your ruling on an ask of its own.';
  return compact<Block>(
    task && { type: 'message', text: task, label: 'You asked' },
    session.said && dialogs.length > 0 && { type: 'message', text: session.said, label: 'It said just before' },
    ...open,
    dialogs.length === 0 && message && { type: 'message', text: message },
    ...notesOn(session).flatMap((note): Block[] => [
      { type: 'text', text: `${note.label}:` },
      { type: 'verbatim', text: note.text },
    ]),
    text(wait?.options.map((option) => `- ${option}`).join('\n')),
    foldedInto
      ? { type: 'link', path: needPath(foldedInto), label: 'Open the ask that it waits on', text: waitsOn }
      : wait && !isListedByDialogs(session) && { type: 'way', by, host, loc },
    text(changes && `Changed by the end of its last turn: ${changesWords(changes)}`),
    text(activity && `Latest tool: ${activityWords(session, now)}`, 'calm'),
    ...earlierExchanges(session, now).map(
      ({ label, text }): Block => ({ type: 'message', text, label, isEarlier: true }),
    ),
    text(`${cwd} · session ${id}`, 'calm'),
  );
}

function sessionWords({ session }: SubjectOf<'session'>, now: number): Words {
  const { agent, mark, since, project, branch, health, notSorted } = session;
  const [kind, tone, meaning] = [waitWord(session), toneOfSession(session), explain(session, now)];
  const tags = [{ text: kind ?? stateWord(session), tone }];
  const isStuck = Boolean(session.failure ?? session.stalled);
  const isPlain = meaning === gistOf(session) || (!isStuck && (session.unread || mark === 'working'));
  return {
    title: `${agent} in ${project} on ${session.host}${session.loc ? ` (${session.loc})` : ''}`,
    line: sessionLine(session, now),
    card: waitCard(session, { text: meaning, tags }, since, now),
    facts: compact<Fact>(
      { text: `${markWords(mark)} for ${ageOf(since, now)}`, tone, mark },
      kind && { text: kind, tone: 'plain' },
      { text: withBranch(project, branch) },
      health === 'unknown' ? HEALTH_UNKNOWN : { text: health },
      ...knownUsageParts(session).map((text) => ({ text })),
    ),
    warnings: compact<Fact>(
      notSorted && { text: `Not sorted: ${notSorted}.`, tone: 'doubt' },
      !isPlain &&
        (isStuck
          ? { text: `It ${troubleOf(session, now)}`.replace(/(?<![.?…])$/, '.'), tone: 'danger' }
          : { text: sentence(meaning), tone: 'plain' }),
      isPutOff(session) && { text: deferralWords(session, now), tone: 'plain' },
    ),
    body: sessionBody(session, now),
  };
}

function dialogWords({ dialog, content, session, same }: SubjectOf<'dialog'>, now: number): Words {
  const { type, since, answerable } = dialog;
  const asked = rowOf(dialog.text) || (session ? whereOf(session) : '');
  const state: Fact = { text: (answerable && DIALOG_STATES[type]) || 'in pane', tone: 'asking' };
  const times: Fact | false = same !== undefined && { text: `×${same.length}`, tone: 'asking' };
  const tags = compact<Fact>(
    times,
    session && { text: type, tone: toneOfSession(session) },
    !answerable && { text: 'in its pane', tone: 'doubt' },
  );
  const age = ageOf(since, now);
  const whose = session ? `${session.agent} in ${session.project} on ${session.host}` : content?.host;
  const branch = session?.branch && `branch ${session.branch}`;
  const title = content ? dialogTitle(content) : asked;
  const body: Block[] = content ? [{ type: 'dialog', content }] : [];
  if (same && session) {
    const byline = hostsOf(same).join(', ');
    return {
      title,
      line: { state, kind: type, age, tag: times, text: asked },
      card: { heading: session.project, mark: session.mark, text: asked, tags, byline: `${byline} · ${age}` },
      facts: [type, `asked ${same.length} times in ${session.project}`, `first ${age} ago`].map((text) => ({ text })),
      body,
    };
  }
  return {
    title,
    line: { state, kind: type, age, branch: session?.branch, text: asked, task: session?.task },
    card: session && waitCard(session, { text: rowOf(dialog.text), tags }, since, now),
    facts: compact<Fact>(
      ...compact<string>(type, whose, `${age} ago`, branch).map((text) => ({ text })),
      session?.loc && { text: `pane ${session.loc}`, isExtra: true },
    ),
    body,
  };
}

function replyWords({ reply, recipient }: SubjectOf<'reply'>, now: number): Words {
  const { status, why, at, heldBack } = reply;
  const to = recipientName(reply, recipient);
  const state: Fact = { text: status, tone: why ? 'danger' : 'calm' };
  const fate = fateOfReply(reply);
  return {
    title: `Your ${replyName(reply, to)}`,
    line: { state, text: cut(textOfReply(reply), MOST_IN_LINE) },
    card: {
      heading: `To ${to}`,
      text: textOfReply(reply),
      note: status !== 'queued' && fate,
      tags: [state],
      byline: ageOf(at, now),
    },
    warnings: [{ text: `${fate} Written ${ageOf(at, now)} ago.`, tone: state.tone }],
    body: compact<Block>(
      text(reply.text),
      heldBack && recipient?.message && { type: 'message', text: recipient.message, label: 'It would now answer' },
    ),
  };
}

function lineWords({ line, entry }: SubjectOf<'line'>, now: number): Words {
  const { board, key, value, about, whose, at, by, entries = [] } = line;
  const name = board === 'main' ? key : `${board}/${key}`;
  if (entry) {
    const place = entries.indexOf(entry) + 1;
    const title = `Entry ${place} of ${entries.length} in ${name}`;
    return { title, line: { text: `  ${place}. ${cut(entry.text, MOST_IN_LINE)}` }, body: compact(text(entry.text)) };
  }
  const written = `Written ${ageOf(at, now)} ago by ${by === 'user' ? 'you' : 'an agent'}${OWNERS[whose] ?? ''}.`;
  const { length } = entries;
  const summary = length > 0 ? `${length} ${length === 1 ? 'entry' : 'entries'}` : cut(value, MOST_IN_LINE);
  const numbered = entries.map((each, at) => `${at + 1}. ${each.text.replaceAll('\n', '\n   ')}`).join('\n');
  return {
    title: name,
    line: {
      isNamed: true,
      tag: whose !== 'both' && { text: whose === 'flow' ? 'agent' : 'yours', tone: 'calm' },
      text: summary || '(empty)',
    },
    facts: compact<string>(about, written).map((each) => ({ text: each })),
    body: compact(text(numbered || value)),
  };
}

function hostWords({ name, row, quota }: SubjectOf<'host'>, now: number): Words {
  const heard = row?.publishedAt ? `silent for ${ageOf(row.publishedAt, now)}` : 'never heard from';
  const silence = row?.silent && (row.stopped ? `${heard}, stopped on purpose` : heard);
  const facts = compact<string>(silence, ...quota.map((each) => describeQuota(each, now)));
  const tone = silence === heard ? 'doubt' : undefined;
  const advice = `Its sessions may need you without our knowing. Check that \`needs tick\` runs on ${name}.`;
  return {
    title: name,
    line: { isNamed: true, text: facts.join(' · '), ...(tone && { tone }) },
    body: compact(text(facts.join('\n'), tone), text(silence && advice, 'calm')),
  };
}

/** The command is named only where the screen has no way of its own. */
function mendBlock(subject: Subject): Block | false {
  const { spot, session } = subject;
  if (!spot || mendSpot(subject, {})) return false;
  const path = pathOf(subject);
  if (path) return { type: 'link', path, label: session ? 'Open the session' : 'Open the ask' };
  if (spot.file === 'substates.json')
    return { type: 'link', path: '#/settings', label: 'Open the settings', text: `To mend it: ${spot.mend}` };
  return text(`To mend it, in a terminal: \`${spot.mend}\``);
}

function wordsOf(subject: Subject, now: number): Words {
  switch (subject.type) {
    case 'need':
      return needWords(subject, now);
    case 'dialog':
      return dialogWords(subject, now);
    case 'session':
      return sessionWords(subject, now);
    case 'reply':
      return replyWords(subject, now);
    case 'line':
      return lineWords(subject, now);
    case 'host':
      return hostWords(subject, now);
    case 'past':
      return { title: subject.past.title, line: { text: subject.past.title }, body: pastBlocks(subject.past) };
    case 'notice': {
      const { title, summary, tone, paragraphs, asides = [] } = subject.notice;
      const body = compact(
        ...paragraphs.map((each) => text(each)),
        ...asides.map((each) => text(each, 'calm')),
        mendBlock(subject),
      );
      return { title, line: { text: summary, tone }, body };
    }
  }
}

export function actionsOf(subject: Subject, draft: Draft = {}): Action[] {
  // What acts on one session would reach only the first of a group.
  const offered = (subject.same ? DIALOG_ACTIONS : ACTIONS).flatMap((offer) => offer(subject, draft) ?? []);
  const name = nameOf(subject);
  return offered.map((action) => ({
    about: subject.ref,
    subject: name,
    hint: action.label.toLowerCase(),
    ...action,
  }));
}

export function itemOf(subject: Subject, now: number, draft: Draft = {}): InboxItem {
  const { ref, type, version } = subject;
  const words = wordsOf(subject, now);
  return { ref, type, version, facts: [], warnings: [], body: [], ...words, actions: actionsOf(subject, draft) };
}
