import { groupsAmong } from '../dialogs/same';
import { by } from '../order';
import { groupedByProject, isInProject, projectKey, projectOf } from '../projects';
import type { Mark } from '../sessions/mark';
import { isCalm, type Status } from '../sessions/roll-up';
import { isListedAsUnread, isOwnAsk, isStuck, otherSessions, type SessionRow } from '../sessions/rows';
import { isInColumn } from '../substates/columns';
import { hasEveryWord } from '../text/words';
import {
  dialogSubjects,
  entrySubject,
  groupSubject,
  isListedByDialogs,
  lineRef,
  lineSubject,
  needSubject,
  replySubject,
  type Subject,
  sessionRef,
  sessionSubject,
  spotSubject,
} from './subject';

// Which items the inbox has, in which groups and in which order. Both screens list them so.

/** How the person has narrowed or regrouped the inbox. */
export interface InboxView {
  search: string;
  /** Empty for all projects. */
  project: string;
  isGrouped: boolean;
  /** The ids of the asks in whose evidence, notes or thread the store has found the search. */
  found?: ReadonlySet<string> | undefined;
  /** The groups of identical dialogs that the person has opened, which are listed one by one. */
  apart?: readonly string[];
}

export const WHOLE_INBOX: InboxView = { search: '', project: '', isGrouped: false };

export interface Section {
  id: string;
  type:
    | 'asks'
    | 'stuck'
    | 'unread'
    | 'blind-spots'
    | 'replies'
    | 'put-off'
    | 'sessions'
    | 'unseen'
    | 'board'
    | 'hosts'
    | 'history';
  name: string;
  /** Includes what the view hides. */
  count: number;
  subjects: Subject[];
}

/** A session counts once, however many dialogs it has, as it does in the headline. So does a line with its entries. */
export function countOf(subjects: readonly Subject[]): number {
  const nameOf = ({ ref, session, line }: Subject): string =>
    session ? sessionRef(session) : line ? lineRef(line) : ref;
  const namesOf = (each: Subject): string[] => each.same?.map(({ session }) => sessionRef(session)) ?? [nameOf(each)];
  return new Set(subjects.flatMap(namesOf)).size;
}

export function section(type: Section['type'], name: string, subjects: Subject[], id: string = type): Section {
  return { id, type, name, count: countOf(subjects), subjects };
}

export function subjectsIn(sections: readonly Section[]): Subject[] {
  return sections.flatMap(({ subjects }) => subjects);
}

export function asksIn(sections: readonly Section[]): Subject[] {
  return subjectsIn(sections.filter(({ type }) => type === 'asks'));
}

/** An item for each dialog, and the session's own for a wait that they do not cover. */
function waitsOf(session: SessionRow): Subject[] {
  const dialogs = dialogSubjects(session);
  return isListedByDialogs(session) ? dialogs : [...dialogs, sessionSubject(session)];
}

/** The oldest of identical dialogs stands for them all. */
function groupedWaits(sessions: SessionRow[], { apart = [] }: InboxView): Subject[] {
  const groups = groupsAmong(sessions);
  return sessions
    .filter(isOwnAsk)
    .flatMap(waitsOf)
    .flatMap((subject) => {
      const { group = '', id } = subject.dialog ?? {};
      const same = apart.includes(group) ? undefined : groups.get(group);
      if (!same) return subject;
      return same[0]?.dialog.id === id ? groupSubject(subject, same) : [];
    });
}

/** Opens a group of identical dialogs, or makes it one item again. */
export function withGroupToggled({ apart = [] }: InboxView, group: string): Pick<InboxView, 'apart'> {
  return { apart: apart.includes(group) ? apart.filter((each) => each !== group) : [...apart, group] };
}

/** The most pressing first. */
function ordered(needs: Status['needs'], sessions: SessionRow[], view: InboxView): Subject[] {
  // A waiting session is blocked too, so it goes above the asks that can wait.
  const urgent = needs.findLastIndex(({ level, awaitsReply }) => level === 'blocking' && !awaitsReply) + 1;
  return needs.map<Subject>(needSubject).toSpliced(urgent, 0, ...groupedWaits(sessions, view));
}

function columnsOf({ columns, needs, sessions }: Status, view: InboxView): Section[] {
  return columns.map(({ id, name }) => {
    const isHere = (ask: { subState?: string }): boolean => isInColumn(ask, id);
    return section('asks', name, ordered(needs.filter(isHere), sessions.filter(isHere), view), `asks:${id}`);
  });
}

/** Sorted by name, so that a ruling moves no project. */
function byProject(columns: Section[]): Section[] {
  const projects = groupedByProject(subjectsIn(columns), ({ project }) => project ?? '').map(({ name, items }) =>
    section('asks', name || 'No project', items, `project:${projectKey(name)}`),
  );
  return projects.length > 0 ? projects.sort(by(({ id }) => id)) : columns;
}

/** Leaves out each window of which nothing is known. */
export function knownQuota({ quota }: Status): Status['quota'] {
  return quota.filter(({ usedPercent, resetsAt }) => usedPercent !== null || resetsAt !== null);
}

/** Only the hosts that are silent or have a quota: the others need no line. */
function hostsOf(status: Status): Subject[] {
  const [{ hosts }, quota] = [status, knownQuota(status)];
  const names = new Set([...hosts.filter(({ silent }) => silent), ...quota].map(({ host }) => host));
  return [...names].map((name) => {
    const isOwn = ({ host }: { host: string }): boolean => host === name;
    return { type: 'host', ref: `host:${name}`, version: '', name, row: hosts.find(isOwn), quota: quota.filter(isOwn) };
  });
}

function othersOf(status: Status): Section[] {
  const { blindSpots, replies, snoozed, sessions, undelivered, board } = status;
  // A reply that is in doubt, or a session that is stuck, is listed as itself, with the actions that mend it.
  const spots = blindSpots
    .filter(({ cause }) => !/^(reply|clear)-/.test(cause))
    .map((spot) => spotSubject(spot, sessions))
    .filter(({ session }) => !session || !isStuck(session));
  const lines = board.flatMap((line) => [
    lineSubject(line),
    ...(line.entries ?? []).map((each) => entrySubject(line, each)),
  ]);
  const pending = replies.map((reply) => replySubject(reply, sessions));
  const putOff = snoozed.flatMap((row) => (row.type === 'need' ? needSubject(row) : waitsOf(row)));
  // A dismissed session's dialogs still stop it, so they stay in reach.
  const listed = (rows: SessionRow[]): Subject[] =>
    rows.flatMap((row) => [sessionSubject(row, status), ...dialogSubjects(row)]);
  return [
    section('stuck', 'Stalled or failed', listed(sessions.filter(isStuck))),
    section('blind-spots', 'Blind spots', spots),
    section('unread', 'Unread', listed(sessions.filter(isListedAsUnread))),
    section('replies', 'Replies', pending),
    section('put-off', 'Snoozed', putOff),
    section('sessions', 'Sessions', listed(otherSessions(sessions))),
    section('unseen', 'Ruled, not yet seen', undelivered.map(needSubject)),
    section('board', 'Board', lines),
    section('hosts', 'Hosts', hostsOf(status)),
  ];
}

export function isNarrowed({ search, project }: InboxView): boolean {
  return search.trim() !== '' || project !== '';
}

function isInView({ project, texts, need }: Subject, view: InboxView): boolean {
  if (view.project && project !== undefined && projectKey(project) !== projectKey(view.project)) return false;
  return !texts || hasEveryWord(texts, view.search) || view.found?.has(need?.id ?? '') === true;
}

/** The asks come first, by column or by project. A section may be empty. */
export function sectionsOf(status: Status, view: InboxView): Section[] {
  const sections = [
    ...(view.isGrouped ? byProject(columnsOf(status, view)) : columnsOf(status, view)),
    ...othersOf(status),
  ];
  if (!isNarrowed(view)) return sections;
  const narrowed = (each: Section): Section => ({
    ...each,
    subjects: each.subjects.filter((subject) => isInView(subject, view)),
  });
  // A stuck session stands for a blind spot, so no search or project hides it.
  return sections.map((each) => (each.type === 'stuck' ? each : narrowed(each)));
}

/** Names an item as it stands, so that one which was skipped comes up again once it has changed. */
export function passOf({ ref, version, need }: Subject): string {
  return `${ref} ${version} ${need?.repliedAt ?? ''}`;
}

/** The most pressing item in view, in whichever column, that the person has not passed, held or asked back on. */
export function nextOf(status: Status, view: InboxView, isPassed: (subject: Subject) => boolean): Subject | undefined {
  return ordered(status.needs, status.sessions, view).find(
    (each) => !each.need?.held && !each.need?.awaitsReply && isInView(each, view) && !isPassed(each),
  );
}

/** After the asks, what the person still has to look at. */
export function nextToLookAt(
  status: Status,
  view: InboxView,
  isPassed: (subject: Subject) => boolean,
): Subject | undefined {
  return subjectsIn(sectionsOf(status, view).filter(isToLookAt)).find((each) => !isPassed(each));
}

export function isToLookAt({ type }: Section): boolean {
  return type === 'stuck' || type === 'unread';
}

const SESSION_GROUPS: Record<string, Mark[]> = {
  'Needs a look': ['errored', 'unknown'],
  Working: ['working', 'on-its-work'],
  Done: ['done'],
  'The rest': ['needs-you', 'parked', 'idle', 'stopped', 'ended'],
};

/** The sessions under finer headings, for a screen that has room for them. */
export function byMark({ type, subjects }: Section): Section[] {
  return Object.entries(SESSION_GROUPS).map(([name, marks]) => {
    const own = subjects.filter(({ session }) => session && marks.includes(session.mark));
    return section(type, name, own, name);
  });
}

/** What stands in place of the asks where the view has none. It is calm only where all is clear. */
export function noAsksWords(status: Status, { search, project }: InboxView): string {
  if (search.trim() !== '') return 'No ask matches.';
  if (project) return `No ask in ${project}.`;
  if (status.storeMissing) return 'The store is missing.';
  if (status.allClear) return isCalm(status) ? 'Nothing needs you.' : 'No ask.';
  return status.snoozed.length > 0 ? 'No ask for now.' : 'No ask that we can see.';
}

export function projectsOf({ needs, sessions, snoozed }: Status): string[] {
  const names = [...needs, ...sessions, ...snoozed].map(projectOf).filter(Boolean);
  return groupedByProject(names, (name) => name)
    .map(({ name }) => name)
    .sort(by(projectKey));
}

/** The status that a headline speaks of. For one project it is never "all clear". */
export function statusInView(status: Status, { project }: InboxView): Status {
  if (!project) return status;
  const asks = [...status.needs, ...status.sessions.filter(isOwnAsk)];
  const needsYou = asks.filter((ask) => isInProject(ask, project)).length;
  const projects = projectsOf(status).filter((name) => projectKey(name) !== projectKey(project));
  const snoozed = status.snoozed.filter((row) => isInProject(row, project));
  const elsewhere = { needsYou: status.needsYou - needsYou, projects };
  const unread = status.unread.filter((row) => projectKey(row.project) === projectKey(project));
  return { ...status, needsYou, snoozed, unread, allClear: false, filter: { project, elsewhere } };
}
