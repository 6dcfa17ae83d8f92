import { type FSWatcher, watch } from 'node:fs';
import type { DialogAnswer, DialogContent, DialogOutcome, DialogRecord } from '../../../schemas/dialog';
import type { Rule } from '../../../schemas/rule';
import type { Session } from '../../../schemas/session';
import { type Client, type ClientDialog, DialogEnded, type LinkedDialog } from '../../clients/client';
import { ruleText } from '../../domain/allow/rule';
import { assertPerson } from '../../domain/caller';
import { checkedAnswer, relabelled } from '../../domain/dialogs/answer';
import { dialogIdOf, excerptOf, FORM_KEY_VARIABLE, isTooLarge, startOf } from '../../domain/dialogs/content';
import { maskedAnswer, maskedContent, type TagOf } from '../../domain/dialogs/masking';
import { messageOf, orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { type Unverified, unverifiedOf } from '../../domain/proof';
import {
  type Dialog,
  dialogsOf,
  isSameDialog,
  picksDigest,
  type SessionEvent,
} from '../../domain/sessions/transitions';
import { numbering } from '../../domain/text/secrets';
import { DAY, iso, MINUTE } from '../../domain/time';
import { ensureFolder } from '../../store/files/write';
import { DIALOGS, PRESENCE, RULES, SIGNED } from '../../store/kinds/all';
import { readWord, say } from '../../store/proof/proof';
import { create, firstVersion, withCollection } from '../../store/records/update';
import { uniqueWord } from '../../system/files/atomic-write';
import { pathOf } from '../../system/files/rooted-files';
import { countAnswer, ruleFinder } from '../allow/standing';
import type { Context } from '../context/context';
import { passGate } from '../events/events';
import { dialogsOnScreen } from '../sessions/probe';
import { peekSession, readSession } from '../sessions/records';
import { acceptReply, newReply, noteStopTold } from '../sessions/replies';
import { Handoff, takeAnswer } from './handoff';
import {
  announceAnswer,
  deniedAt,
  keepExactText,
  keyedDigest,
  keyedDigests,
  keyedHasher,
  noteAnswer,
  recordOutcome,
  withContext,
} from './records';

export function awayOf({ store }: Context): { away: boolean; unverified?: Unverified } {
  const { record, doubted } = readWord(store, PRESENCE, PRESENCE.name);
  const away = record?.away === true;
  if (!doubted || doubted.record.away === away) return { away };
  const word = `away ${away ? 'off' : 'on'}`;
  return { away, unverified: unverifiedOf(`"${word}"`, doubted.host, doubted.doubt, `needs ${word}`) };
}

export function isAway(context: Context): boolean {
  return awayOf(context).away;
}

/** It counts on every host. While the person is away, a hook waits even where that hides the dialog from its pane. */
export function setAway(context: Context, away: boolean): { away: boolean } {
  assertPerson(context.caller, 'say that they are away');
  withCollection(context.store, PRESENCE, (presence) => say(presence, PRESENCE.name, context.now(), { away }));
  return { away };
}

export const WOULD_HIDE_IT =
  'it opened while you were not away, and waiting for an answer would have hidden it from its pane';

function mayNotHide(context: Context, { isHiddenWhileHookWaits, content }: ClientDialog): boolean {
  const opensWithKey = content.server !== undefined && context.env[FORM_KEY_VARIABLE] === '1';
  return isHiddenWhileHookWaits === true && !opensWithKey && !isAway(context);
}

/** A mask's tag is long enough that no agent can find two values with the same one by trying. */
const TAG_DIGITS = 8;

/** A value gets the same tag in every dialog of this host. Where no key can be kept, the values are numbered. */
function tagging(context: Context): TagOf {
  const numberOf = numbering();
  const owners = new Map<string, string>();
  let hash: ReturnType<typeof keyedHasher>;
  return (value) => {
    hash ??= keyedHasher(context);
    const whole = hash?.(value) ?? String(numberOf(value));
    const tag = whole.slice(0, TAG_DIGITS);
    if (!owners.has(tag)) owners.set(tag, value);
    return owners.get(tag) === value ? tag : whole;
  };
}

/** A dialog as it may be stored and shown. */
function storable(context: Context, content: DialogContent): DialogContent {
  const masked = (exact: DialogContent): DialogContent => maskedContent(exact, tagging(context));
  return isTooLarge(content) ? startOf(content, masked) : masked(content);
}

/** What the session's record says of a dialog that its client has announced. */
export function describedDialog(context: Context, announced: Dialog, exact: DialogContent): Dialog {
  const content = storable(context, exact);
  const hidesText = content.masked || content.tooLarge;
  return { ...announced, ...excerptOf(content), ...(hidesText && keyedDigests(context, announced)) };
}

/** Why this hook can give no answer at all. */
function whyNotAnswering(context: Context, client: Client, asked: ClientDialog, mayWait: boolean): string | undefined {
  if (!asked.respond) return asked.whyNot ?? `${client.title} offers no way to answer it from outside`;
  if (!mayWait)
    return `its hook does not wait for answers; run \`needs setup ${client.name}\` on ${context.store.host}`;
  if (new Handoff(context.env, '').folder.path.startsWith(`${context.store.root}/`))
    return 'the state folder lies inside the store, where an agent could write the answer';
  return undefined;
}

/** Nothing where the store cannot be written. */
function storeDialog(context: Context, exact: DialogContent, outcome?: DialogOutcome): DialogRecord | undefined {
  const { store, caller } = context;
  const now = context.now();
  const stored = storable(context, exact);
  const content = { ...stored, deniedAt: deniedAt(context, stored) };
  const fields = { host: store.host, sessionId: caller.sessionId, since: iso(now), nonce: uniqueWord(), content };
  const id = dialogIdOf(fields);
  const record = firstVersion<DialogRecord>(store, { id, ...fields, outcome }, { by: 'agent', now });
  return orNothing(() => create(store, DIALOGS, id, record)) ? record : undefined;
}

const ALLOW: DialogAnswer = { decision: 'allow', note: '' };

/** The person's `before:` hooks have their say on a rule's answer too. It throws where one refuses. */
function passRuleGate(context: Context, id: string | null): void {
  const { sessionId } = context.caller;
  passGate(context, 'before:dialog.answer', () => ({
    id,
    sessionId,
    dialog: 'permission',
    decision: 'allow',
    by: 'rule',
  }));
}

function ruleOutcome(rules: readonly Rule[]): Pick<DialogOutcome, 'by' | 'answer' | 'rules'> {
  return { by: 'rule', answer: ALLOW, rules: rules.map(({ words }) => ruleText(words)) };
}

/**
 * Allows a new dialog that the person's rules cover, so that its session never shows as waiting. It gives the dialog
 * back where it is still open. The answer is recorded first: none may be missing from the history.
 */
export async function answerByRule(
  context: Context,
  client: Client,
  asked: ClientDialog,
  print: (text: string) => void,
): Promise<ClientDialog | undefined> {
  if (whyNotAnswering(context, client, asked, true)) return asked;
  const content = withContext(context, asked.content, '');
  const rules = orNothing(ruleFinder(context, content));
  const record =
    rules &&
    orNothing(() => {
      passRuleGate(context, null);
      return storeDialog(context, content, { ...ruleOutcome(rules), at: iso(context.now()) });
    });
  if (!rules || !record) return asked;
  try {
    asked.onWaiting?.();
    print((await asked.respond?.(ALLOW)) ?? '');
  } catch (error) {
    recordOutcome(context, record.id, { by: 'pane' }, true);
    return error instanceof DialogEnded ? undefined : { content: asked.content, whyNot: messageOf(error) };
  }
  announceAnswer(context, record);
  countAnswer(context, rules);
  return undefined;
}

/** Stores all that a described dialog asks. It gives `awaited` where this process is to wait for the answer. */
export function openDialog(
  context: Context,
  client: Client,
  announced: Dialog,
  asked: ClientDialog,
  mayWait: boolean,
): { dialog: Dialog; awaited?: DialogRecord } {
  const why =
    whyNotAnswering(context, client, asked, mayWait) ?? (mayNotHide(context, asked) ? WOULD_HIDE_IT : undefined);
  const open = why ? dialogsOf(readSession(context, context.caller.sessionId) ?? {}) : [];
  if (open.some((each) => each.id && isSameDialog(each, announced))) return { dialog: announced };
  const record = storeDialog(context, asked.content);
  // The wait itself must be recorded even where its content cannot be.
  if (!record) return { dialog: announced };
  const { id, content } = record;
  if (content.masked) keepExactText(context, id, asked.content);
  const dialog = { ...announced, id };
  if (why) return { dialog: { ...dialog, whyNotHeld: why } };
  // Before the session shows it as answerable, so that no answer finds nobody waiting.
  if (!orNothing(() => new Handoff(context.env, id).open()))
    return { dialog: { ...dialog, whyNotHeld: 'the state folder cannot be written' } };
  const isHidden = asked.isHiddenWhileHookWaits || undefined;
  return { dialog: { ...dialog, isHeld: true, isHidden }, awaited: record };
}

/** An answer ends the wait at once, by a file event. This timer notices all else: the pane, the client's end, and `needs away off`. */
const CHECK_EVERY_MS = 1000;
/** Just under the time limit that set-up gives the hook. */
const WAIT_FOR_MS = DAY - MINUTE;
const PANE_WAS_FIRST = 'it was answered in its pane, or has ended';

interface WaitingHook {
  record: DialogRecord;
  asked: ClientDialog & Partial<LinkedDialog>;
  /** Writes to the client, as the hook's output. */
  print(text: string): void;
  /** Records an event of the dialog's session. */
  report(event: SessionEvent): void;
}

type Ending = { answer: DialogAnswer; from: string; rules?: Rule[] } | { released: string } | { closed: true };

/** Whether the dialog is still on its session's screen, as far as the record and the client's live status show. */
function isStillOpen(context: Context, { id, sessionId }: DialogRecord): boolean {
  const isOpenIn = (session: Session | undefined): boolean =>
    dialogsOnScreen(context, session, { withoutServer: true }).some((dialog) => dialog.id === id);
  // This runs each second, so the folder is listed only to be sure that the dialog has gone.
  return isOpenIn(peekSession(context, sessionId)) || isOpenIn(readSession(context, sessionId));
}

function awaitEnding(context: Context, { record, asked }: WaitingHook): Promise<Ending> {
  const handoff = new Handoff(context.env, record.id);
  const folders = [SIGNED, ...(asked.content.rulesApply ? [RULES] : [])].map(({ folder }) => folder);
  for (const folder of folders) orNothing(() => ensureFolder(context.store, folder));
  const parent = process.ppid;
  const until = context.now() + WAIT_FOR_MS;
  const findRules = ruleFinder(context, asked.content);
  const byRule = (): Ending | undefined => {
    const rules = findRules();
    if (rules) passRuleGate(context, record.id);
    return rules && { answer: ALLOW, from: context.store.host, rules };
  };
  const offered = (): Ending | undefined => {
    const answer = handoff.take();
    return answer ? { answer, from: context.store.host } : (takeAnswer(context, record.id) ?? orNothing(byRule));
  };
  const otherEnding = (): Ending | undefined => {
    if (process.ppid !== parent || !isStillOpen(context, record)) return { closed: true };
    if (mayNotHide(context, asked)) return { released: WOULD_HIDE_IT };
    return context.now() > until ? { released: 'it has been open for over a day' } : undefined;
  };
  return new Promise((resolve) => {
    let isOver = false;
    const check = (find: () => Ending | undefined): void => {
      // A store that cannot be read for a moment is no reason to let go of the dialog.
      const ending = isOver ? undefined : orNothing(find);
      if (!ending) return;
      isOver = true;
      clearInterval(timer);
      for (const watcher of watchers) watcher.close();
      resolve(ending);
    };
    const timer = setInterval(() => check(() => offered() ?? otherEnding()), CHECK_EVERY_MS);
    const watchers = [handoff.folder.path, ...folders.map((folder) => pathOf(context.store, folder))].flatMap(
      (folder): FSWatcher[] => orNothing(() => [watch(folder, () => check(offered)).on('error', () => {})]) ?? [],
    );
    // A client ends its hook after a No or Esc in the pane, but so may anybody, with the dialog still up.
    const released = asked.content.server === undefined ? 'its hook was ended' : 'it was left to its pane';
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => check(() => ({ released })));
    void asked.ended?.then(() => check(() => ({ closed: true })));
    void asked.lost?.then(() => check(() => ({ released: 'the connection to its client was lost' })));
    check(offered);
  });
}

/** The person picked from labels that may be masked. The agent gets its own labels from the same positions. */
function withTrueLabels({ record, asked }: WaitingHook, answer: DialogAnswer): DialogAnswer {
  const picks = answer.picks?.map((pick, at) =>
    pick.map((each) => relabelled(record.content, asked.content, each, at)),
  );
  return { ...answer, ...(picks && { picks }) };
}

/** Passes the answer to the client, if this very dialog is still open. It gives the reason where it did not. */
async function respond(context: Context, hook: WaitingHook, answer: DialogAnswer): Promise<string> {
  const { record, asked, print } = hook;
  if (!isStillOpen(context, record)) return PANE_WAS_FIRST;
  try {
    // Against the client's own event, which is what this process made the record from.
    const checked = withTrueLabels(hook, checkedAnswer(record.content, answer));
    // A note could start a turn, so that of a stop waits for the next one.
    const output = await asked.respond?.(checked.stop ? { ...checked, note: '' } : checked);
    if (output) print(output);
    return '';
  } catch (error) {
    return error instanceof DialogEnded ? PANE_WAS_FIRST : messageOf(error);
  }
}

/** Records an answer that the client has taken. `stored` is its masked form. */
function recordAnswer(
  context: Context,
  hook: WaitingHook,
  { from, turn, rules }: { from: string; turn: string | undefined; rules: Rule[] | undefined },
  exact: DialogAnswer,
  stored: DialogAnswer,
): void {
  const { id, host, sessionId, content } = hook.record;
  const { decision, note, picks } = exact;
  // The client goes on at once, so its next hook may already have recorded this as answered in the pane.
  recordOutcome(context, id, rules ? ruleOutcome(rules) : { by: 'inbox', from, answer: stored }, true);
  if (rules) orNothing(() => countAnswer(context, rules));
  else noteAnswer(context, hook.record, decision, hook.asked.content);
  const denied = decision === 'deny';
  const said = { host, sessionId, from, text: note, masked: stored.note };
  if (exact.stop) {
    const stop = newReply(context, { ...said, order: 'stop', turn });
    if (hook.asked.endsTurn) noteStopTold(context, stop);
    acceptReply(context, stop);
  } else if (note && (denied ? hook.asked.dropsNoteOfDenial : hook.asked.dropsNoteOfAllow)) {
    // A note that the client cannot take with the answer goes to the session as a reply.
    const dialogId = denied ? undefined : id;
    acceptReply(context, newReply(context, { ...said, dialogId }));
  }
  const digest = picks && picksDigest(picks.map((pick) => pick.join(', ')));
  const isMasked = content.masked || !same(stored, exact);
  const answered = { denied, picks: isMasked ? keyedDigest(context, digest) : digest };
  hook.report({ type: 'dialog-closed', id, answered });
}

/** Waits until a dialog is answered from the inbox or ends otherwise. Without an answer, the client is told nothing. */
export async function awaitAnswer(context: Context, hook: WaitingHook): Promise<void> {
  const { id, content } = hook.record;
  let refusal: string | undefined;
  try {
    const ending = await awaitEnding(context, hook);
    if ('closed' in ending) return hook.report({ type: 'dialog-closed', id });
    if ('released' in ending) return hook.report({ type: 'dialog-released', id, why: ending.released });
    const { answer, from, rules } = ending;
    const turn = answer.stop ? peekSession(context, hook.record.sessionId)?.turn : undefined;
    refusal = await respond(context, hook, answer);
    if (refusal && refusal !== PANE_WAS_FIRST) return hook.report({ type: 'dialog-released', id, why: refusal });
    const exact = withTrueLabels(hook, answer);
    const stored = maskedAnswer(content.tooLarge ? content : hook.asked.content, exact, tagging(context));
    if (!refusal) return recordAnswer(context, hook, { from, turn, rules }, exact, stored);
    recordOutcome(context, id, rules ? { by: 'pane' } : { by: 'pane', from, answer: stored });
    hook.report({ type: 'dialog-closed', id });
  } finally {
    new Handoff(context.env, id).close(refusal);
  }
}
