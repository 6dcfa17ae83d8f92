import { textsOfAsk } from '../../../../domain/history/search';
import type { NeedRow } from '../../../../domain/needs/view';
import { dialogPath, needPath, sessionPath } from '../../../../domain/notices/paths';
import { by } from '../../../../domain/order';
import { groupedByProject, isInProject, projectKey, projectOf } from '../../../../domain/projects';
import type { DialogRow } from '../../../../domain/sessions/dialogs';
import { isListedByDialogs, textsOfSession } from '../../../../domain/sessions/listing';
import type { ReplyRow } from '../../../../domain/sessions/replies';
import type { Status } from '../../../../domain/sessions/roll-up';
import { isOwnAsk, type SessionRow } from '../../../../domain/sessions/rows';
import { isInColumn } from '../../../../domain/substates/in-column';
import { hasEveryWord } from '../../../../domain/text/words';
import type { InboxView } from './view';

/** What one card stands for. `path` is its page. */
export type Item = { path: string; project: string } & (
  | { type: 'need'; need: NeedRow }
  | { type: 'session'; session: SessionRow; dialog?: DialogRow }
);

export interface Section {
  id: string;
  name: string;
  items: Item[];
}

export function needItem(need: NeedRow): Item {
  return { type: 'need', path: needPath(need.id), project: projectOf(need), need };
}

function sessionItem(session: SessionRow): Item {
  return { type: 'session', path: sessionPath(session), project: session.project, session };
}

function dialogItems(session: SessionRow): Item[] {
  return session.dialogs.flatMap((dialog) =>
    dialog.id ? { type: 'session', path: dialogPath(dialog.id), project: session.project, session, dialog } : [],
  );
}

/** An item for each dialog, and the session's own for a wait that they do not cover. */
export function waitItems(session: SessionRow): Item[] {
  const items = dialogItems(session);
  return isListedByDialogs(session) ? items : [...items, sessionItem(session)];
}

/** A dismissed session's dialogs still stop it, so they stay in reach. */
export function sessionItems(session: SessionRow): Item[] {
  return [sessionItem(session), ...dialogItems(session)];
}

function textsOf(item: Item): (string | null)[] {
  if (item.type === 'need') return [...textsOfAsk(item.need), item.need.branch ?? null];
  return textsOfSession(item.session, item.dialog);
}

export function isNarrowed({ search, project }: InboxView): boolean {
  return search.trim() !== '' || project !== '';
}

export function inView(items: Item[], { search, project }: InboxView): Item[] {
  const ofProject = project ? items.filter((item) => projectKey(item.project) === projectKey(project)) : items;
  return search.trim() ? ofProject.filter((item) => hasEveryWord(textsOf(item), search)) : ofProject;
}

/** A session counts once, however many dialogs it has, as it does in the headline. */
export function countOf(items: Item[]): number {
  return new Set(items.map((item) => (item.type === 'need' ? item.need : item.session))).size;
}

/** All that waits, by column or by project. Waiting sessions lead: they are few, and would be lost under many needs. */
export function sectionsOf({ columns, sessions, needs }: Status, view: InboxView): Section[] {
  const sections = columns.map(({ id, name }) => {
    const waits = sessions.filter((session) => isOwnAsk(session) && isInColumn(session, id)).flatMap(waitItems);
    const asks = needs.filter((need) => isInColumn(need, id)).map(needItem);
    return { id, name, items: inView([...waits, ...asks], view) };
  });
  if (!view.isGrouped) return sections;
  const all = sections.flatMap(({ items }) => items);
  const projects = groupedByProject(all, ({ project }) => project).map(({ name, items }) => ({
    id: `project:${projectKey(name)}`,
    name: name || 'No project',
    items,
  }));
  // By name, so that a ruling moves no project.
  return projects.length > 0 ? projects.sort(by(({ id }) => id)) : sections;
}

export type ListedReply = ReplyRow & { project: string | undefined };

export function repliesOf({ replies, sessions }: Status): ListedReply[] {
  return replies.map((reply) => ({
    ...reply,
    project: sessions.find(({ id, host }) => id === reply.sessionId && host === reply.host)?.project,
  }));
}

export function projectsOf({ needs, sessions, snoozed }: Status): string[] {
  const names = [...needs, ...sessions, ...snoozed].map(projectOf).filter(Boolean);
  return groupedByProject(names, (name) => name)
    .map(({ name }) => name)
    .sort(by(projectKey));
}

/** The status that the headline speaks of. For one project it is never "all clear". */
export function statusInView(status: Status, { project }: InboxView): Status {
  if (!project) return status;
  const asks = [...status.needs, ...status.sessions.filter(isOwnAsk)];
  const needsYou = asks.filter((ask) => isInProject(ask, project)).length;
  const projects = projectsOf(status).filter((name) => projectKey(name) !== projectKey(project));
  const snoozed = status.snoozed.filter((row) => isInProject(row, project));
  const elsewhere = { needsYou: status.needsYou - needsYou, projects };
  return { ...status, needsYou, snoozed, allClear: false, filter: { project, elsewhere } };
}
