import { lineToWrite } from '../../app/board/write';
import type { Context } from '../../app/context/context';
import { answerDialog } from '../../app/dialogs/answer';
import { setAway } from '../../app/dialogs/away';
import { revealDialog } from '../../app/dialogs/show';
import { openAttachments } from '../../app/needs/open-attachments';
import { holdNeed, ruleOnNeed } from '../../app/needs/rule';
import { clearReply, replyToSession, sendAnyway } from '../../app/replies/reply';
import { dismissSession } from '../../app/status/dismiss';
import { jumpTo } from '../../app/status/jump';
import { Refused } from '../../domain/errors';
import { overruledWarning } from '../../domain/evidence/overruled';
import type { ReplyRow } from '../../domain/sessions/replies';
import { whereOf } from '../terminal/session-table';
import { answeredWords, awayWords, sentWords } from '../words/dialogs';
import { clearedWords, fateOfReply, HELD, ruledWords, UNDONE } from '../words/done';
import { proofWarnings, warningAfterRuling } from '../words/needs';
import { releaseWords } from '../words/snooze';
import { askBack } from './ask-back';
import { fieldOf } from './field';
import { GLANCE_MS, notBefore } from './guard';
import { dropShownLine, putBack, saveLine } from './perform-board';
import { ruleMarked, undoMany } from './perform-many';
import { needRowId } from './rows';
import { movedOn, revealed, stayedInAsks } from './selection';
import type { Services } from './services';
import { performSnooze } from './snooze';
import { type Effect, type PressedAnswer, type PressedRuling, type State, say, withNote } from './state';

/** How many answers are watched for a sign that the pane was first. */
const MOST_FOLLOWED = 20;

function rule(state: State, ruling: PressedRuling, { context, refreshed }: Services): State {
  const { need, choice, note, only } = ruling;
  const { view } = ruleOnNeed(context, need, {
    key: choice?.option.key,
    note,
    only,
    digest: need.digest,
    change: state.history !== undefined,
  });
  const marked = state.marked?.filter(({ id }) => id !== need.id);
  const next = movedOn(refreshed(withNote({ ...state, marked, picking: undefined }, need, '')), performance.now());

  const warning = warningAfterRuling(view);
  const lines = [
    ruledWords(view, choice?.option.label),
    ...(warning ? [warning] : []),
    ...(view.notWoken ? [view.notWoken] : []),
    ...proofWarnings(view),
  ];
  return say(
    { ...next, undoable: [...state.undoable, ruling] },
    warning || view.notTrusted ? 'note' : 'done',
    ...lines,
  );
}

function answer(state: State, { dialog, input }: PressedAnswer, { context, refreshed }: Services): State {
  const done = answerDialog(context, dialog.id, input);
  const next = movedOn(refreshed(withNote(state, dialog, '')), performance.now());
  const lines = [answeredWords(done), ...(done.status === 'sent' ? [sentWords(done)] : [])];
  return say(
    {
      ...next,
      undoable: [...state.undoable, { type: 'answer' }],
      answered: [...state.answered, done].slice(-MOST_FOLLOWED),
    },
    'done',
    ...lines,
  );
}

function undoRuling(state: State, { need, note }: PressedRuling, { context, refreshed }: Services): State {
  const { view } = holdNeed(context, need, { digest: need.digest });
  const back = revealed(refreshed(withNote(state, need, note)), needRowId(need.id));
  const lines = [
    UNDONE,
    view.seenAt !== need.seenAt && 'The agent had already seen your ruling. Press o to tell it in its pane.',
    overruledWarning(view) ?? false,
  ].filter((line) => typeof line === 'string');
  const guard = notBefore(back.guard, performance.now() + GLANCE_MS);
  return say({ ...back, guard }, lines.length > 1 ? 'note' : 'done', ...lines);
}

function undo(before: State, services: Services): State {
  const last = before.undoable.at(-1);
  if (!last) return say(before, 'note', 'Nothing to undo since the inbox opened. `needs hold ID` undoes any ruling.');
  const state = { ...before, undoable: before.undoable.slice(0, -1) };
  if (last.type === 'answer') return say(state, 'note', 'Not undone: an answer to a dialog cannot be taken back.');
  if (last.type === 'ruled-at-once') return undoMany(state, last, services);
  try {
    return last.type === 'rule' ? undoRuling(state, last, services) : putBack(state, last.line, services);
  } catch (error) {
    // A refused undo leaves the stack, so that earlier rulings can still be undone.
    if (error instanceof Refused) return say(state, 'trouble', `Not undone. ${error.message}`);
    throw error;
  }
}

function showHeldBack(state: State, reply: ReplyRow, { refreshed }: Services): State {
  const next = revealed(refreshed(state), `reply:${reply.id}`);
  return say({ ...next, guard: notBefore(next.guard, performance.now() + GLANCE_MS) }, 'note', fateOfReply(reply));
}

/** A popup has tmux but no pane of its own, and would cover the pane that the person wants. */
function isInPopup({ env }: Context): boolean {
  return Boolean(env.TMUX) && !env.TMUX_PANE;
}

/** Runs an effect through the same operations as the commands, and throws what they throw. */
export function perform(state: State, effect: Effect, services: Services): State {
  const { context, refreshed } = services;
  switch (effect.type) {
    case 'rule':
      return rule(state, effect, services);
    case 'rule-marked':
      return ruleMarked(state, services);
    case 'answer':
      return answer(state, effect, services);
    case 'reveal':
      return { ...state, exact: revealDialog(context, effect.dialog.id) };
    case 'reply': {
      const { session, text } = effect;
      const reply = replyToSession(context, `${session.host}:${session.id}`, text, {
        question: session.question ?? '',
      });
      const { status } = reply;
      if (reply.heldBack) return showHeldBack({ ...state, entry: undefined }, reply, services);
      const next = stayedInAsks(state, refreshed({ ...state, entry: undefined }), performance.now());
      const listed = status === 'delivered' ? '' : ' It is listed until it is delivered.';
      return say(next, 'done', `Replied to ${whereOf(session)}.${listed}`);
    }
    case 'comment':
      return askBack(state, effect, services);
    case 'send-reply': {
      const reply = sendAnyway(context, effect.id, { question: effect.question });
      if (reply.heldBack) return showHeldBack(state, reply, services);
      return say(movedOn(refreshed(state), performance.now()), 'done', 'Sent. It is listed until it is delivered.');
    }
    case 'clear-reply': {
      const reply = clearReply(context, effect.id);
      return say(
        movedOn(refreshed(state), performance.now()),
        reply.status === 'cleared' ? 'done' : 'note',
        clearedWords(reply),
      );
    }
    case 'away':
      setAway(context, effect.isAway);
      return say({ ...state, isAway: effect.isAway }, 'note', awayWords(effect.isAway));
    case 'hold': {
      const { need, note } = effect;
      const release = need.held && note === '';
      const { view } = holdNeed(context, need, { note, digest: need.digest, release });
      const next = refreshed(withNote(state, need, ''));
      if (release) return say(next, 'done', releaseWords(view, context.now()));
      return say(next, 'done', HELD, ...proofWarnings(view));
    }
    case 'open-attachments':
      return say(state, 'note', ...openAttachments(context, effect.need));
    case 'snooze':
      return performSnooze(state, effect, services);
    case 'undo':
      return undo(state, services);
    case 'jump': {
      const { jumped, message } = services.attached(() => jumpTo(context, effect.target, true));
      return say({ ...state, isOver: jumped && isInPopup(context) }, jumped ? 'done' : 'note', message);
    }
    case 'dismiss': {
      const { host, id, since } = effect.session;
      dismissSession(context, `${host}:${id}`, since);
      const next = stayedInAsks(state, refreshed(state), performance.now());
      return say(next, 'done', `Dismissed until its next event: ${whereOf(effect.session)}`);
    }
    case 'open-line': {
      const { item } = lineToWrite(context, effect.line);
      const field = fieldOf(item?.value ?? '');
      return { ...state, entry: { type: 'line-value', line: effect.line, base: item?.value ?? '', field } };
    }
    case 'put-line':
      return saveLine(state, effect, services);
    case 'ask-to-drop':
      lineToWrite(context, effect.line);
      return { ...state, question: { type: 'drop', line: effect.line } };
    case 'drop-line':
      return dropShownLine(state, effect, services);
  }
}
