// The operations that look over the whole store: what waits now, what has happened, and any item of the inbox.
import * as z from 'zod/mini';
import { picksSchema } from '../../domain/dialogs/answer';
import { NeedsError, Refused } from '../../domain/errors';
import { canonical, sha256 } from '../../domain/hash';
import { type Action, type Call, callOf } from '../../domain/inbox/action';
import { confirmationOf } from '../../domain/inbox/actions/needs';
import { actionsOf, type InboxItem, itemOf } from '../../domain/inbox/item';
import { askSubject, contentSubject, replySubject, type Subject, sessionSubject } from '../../domain/inbox/subject';
import { firstFound, resolveId } from '../../domain/resolve';
import type { Status } from '../../domain/sessions/roll-up';
import type { SessionRow } from '../../domain/sessions/rows';
import { withSuggestions } from '../allow/rules';
import type { Context } from '../context/context';
import { conversationOf, showDialog } from '../dialogs/show';
import { awayOf } from '../dialogs/waiting-hook';
import { type History, type HistoryFilter, historyFilterSchema, readHistory } from '../history/history';
import { searchNeeds } from '../needs/list';
import { showNeed } from '../needs/show';
import { markSeen } from '../needs/shown';
import { type WithBlindSpots, withBlindSpots } from '../status/empty-list';
import { recordLeaving, recordLook } from '../status/looks';
import { fleetStatus, indexedStatus, listedSessions } from '../status/status';
import { listReplies } from '../steering/reply';
import { byId, flag, nothing, operation, text } from './operation';

/** `screen` tells one open screen of this host from another. */
const byScreen = z.strictObject({ screen: z.optional(z.string().check(z.maxLength(64))) });

export const STATUS = {
  // The server answers `GET /status` itself, so that all open pages share one reading.
  show: operation({
    input: z.strictObject({ project: text }),
    run: (context, filter): Status => fleetStatus(context, filter),
    shows: (status) => status,
    tool: (outputs) => ({
      name: 'needs_status',
      title: 'Does anything need the person?',
      description:
        'The roll-up of the whole fleet: open needs, waiting and working sessions, quota and the board. project keeps the asks and sessions of one repository, by name.',
      output: outputs.statusShape,
      effect: 'reads',
    }),
  }),

  /** The ids of the open needs that `list --search` finds. A screen has their rows, but not their evidence. */
  search: operation({
    input: z.strictObject({ words: z.string() }),
    run: (context, { words }) => ({ ids: searchNeeds(context, words) }),
    route: { at: 'GET /search' },
  }),

  /** Records that the person has an inbox in front of them, and tells what has happened since they last had. */
  look: operation({
    input: byScreen,
    who: { person: 'record a look at the inbox' },
    run: (context, { screen }) => recordLook(context, screen),
    route: { at: 'POST /look' },
  }),

  leave: operation({
    input: byScreen,
    who: { person: 'record a look at the inbox' },
    run: (context, { screen }) => recordLeaving(context, screen),
    route: { at: 'POST /leave' },
  }),

  away: operation({ input: nothing, run: awayOf, route: { at: 'GET /away' } }),
};

export const HISTORY = {
  show: operation({
    input: historyFilterSchema,
    run(context, filter): History & WithBlindSpots {
      const history = readHistory(context, filter);
      return withBlindSpots(context, history, history.entries);
    },
    route: { at: 'GET /history', whenUnseen: { peek: true } },
    method: (call) => (filter?: HistoryFilter) => call(filter ?? {}),
    tool: (outputs) => ({
      name: 'needs_history',
      title: 'What was decided before',
      description:
        'Closed needs, answered dialogs and replies, newest first. Search it before you ask: the person may have answered already. ' +
        'search takes words that must all occur, and covers notes, comments, evidence and paths. since is a span such as 7d. ' +
        'For the next page, give next as before.',
      output: outputs.historyShape,
      effect: 'reads',
    }),
  }),

  seen: operation({
    input: z.strictObject({ ids: z.array(z.string()) }),
    who: { person: 'mark a default as seen' },
    run: (context, { ids }) => markSeen(context, ids),
    route: { at: 'POST /history/seen' },
  }),
};

export interface ItemView extends Pick<InboxItem, 'type' | 'version' | 'title' | 'facts' | 'warnings' | 'body'> {
  id: string;
  actions: (Pick<Action, 'name' | 'label' | 'keys' | 'whyNot'> & { confirmation?: string; prompt?: string })[];
}

export interface Acted {
  /** What a screen would say. */
  message: string;
  /** What the action's operation gave. */
  result: unknown;
}

function findSubject(context: Context, text: string): Subject {
  const sessions = (): SessionRow[] => listedSessions(context);
  const session = (): Subject => {
    const status = indexedStatus(context, { countsDefaults: true });
    const row = resolveId('session', status.sessions, text);
    return sessionSubject({ ...row, ...conversationOf(context, row) }, status);
  };
  const lookUps = [
    () => askSubject(showNeed(context, text)),
    () => contentSubject(withSuggestions(context, showDialog(context, text)), sessions()),
    session,
    () => replySubject(resolveId('reply', listReplies(context), text), sessions()),
  ];
  return firstFound<Subject>(lookUps, { kinds: 'need, dialog, session or reply', text });
}

/** A screen sends an action as it drew it. A script's is made anew, so its version also covers what each would do. */
function versionOf(subject: Subject): string {
  const actions = actionsOf(subject).map((action) => [action.name, action.input, confirmationOf(action)]);
  return sha256(canonical([subject.version, actions])).slice(0, 24);
}

function viewOfItem(subject: Subject, now: number): ItemView {
  const { ref, type, title, facts, warnings, body, actions } = itemOf(subject, now);
  const version = versionOf(subject);
  const offered = actions.map((action) => {
    const { name, label, keys, whyNot, prompt } = action;
    const { question, shows } = confirmationOf(action) ?? {};
    const confirmation = shows ? `${question}\n${shows}` : question;
    return {
      name,
      label,
      keys,
      ...(whyNot && { whyNot }),
      ...(confirmation && { confirmation }),
      ...(prompt && { prompt: prompt.label }),
    };
  });
  return { id: ref.slice(`${type}:`.length), type, version, title, facts, warnings, body, actions: offered };
}

type ActInput = z.infer<typeof actInput>;
const actInput = z.strictObject({
  id: z.string(),
  action: z.string(),
  /** The item's, as it was read. */
  version: z.string(),
  /** Answers the action's prompt. */
  text,
  note: text,
  picks: z.optional(picksSchema()),
  confirmed: flag,
});

function allowedAction(subject: Subject, { action: name, version, confirmed, ...draft }: ActInput): Action {
  if (version !== versionOf(subject)) throw new Refused('The item has changed since it was read.', 'Read it again.');
  const actions = actionsOf(subject, draft);
  const action = actions.find((each) => each.name === name);
  if (!action) {
    const names = actions.map((each) => each.name).join(', ');
    throw new Refused(`The item has no action "${name}" now.`, `It has ${names}.`);
  }
  if (action.whyNot) throw new Refused(action.whyNot, 'Nothing was done.');
  const unsent = (draft.text && !action.prompt && 'text') || (draft.note && !('note' in action.input) && 'note');
  if (unsent) throw new NeedsError('usage', `The action "${name}" takes no ${unsent}.`, 'Nothing was done.');
  const question = confirmationOf(action)?.question;
  if (question && !confirmed) throw new Refused(question, 'To go ahead, set `confirmed`.');
  return action;
}

/** A script gets what the screens show, under their guards. `perform` is handed in, as its table has these entries. */
export function itemOperations(perform: (context: Context, call: Call) => unknown) {
  return {
    /** `id` names a need, a dialog, a session or a reply. */
    show: operation({
      input: byId,
      run: (context, { id }): ItemView => viewOfItem(findSubject(context, id), context.now()),
      shows: ({ body }) => ({ needs: body.flatMap((block) => (block.type === 'ask' ? block.ask : [])) }),
      route: { at: 'GET /items/:id' },
    }),
    act: operation({
      input: actInput,
      who: { person: 'act on an item of the inbox' },
      run(context, input): Acted {
        const action = allowedAction(findSubject(context, input.id), input);
        const result = perform(context, callOf(action, input.text));
        const { text, more = [] } = action.outcome(result as never, context.now(), input.text ?? '');
        return { message: [text, ...more].join('\n'), result };
      },
      route: { at: 'POST /items/:id/act' },
    }),
  };
}
