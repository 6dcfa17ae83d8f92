import type { Ask } from '../../../schemas/need';
import { ackNeed } from '../../app/needs/ack';
import { addNeed } from '../../app/needs/add';
import { amendNeed } from '../../app/needs/amend';
import { type Applied, applyNeed, revertNeed } from '../../app/needs/apply';
import { commentOnNeed } from '../../app/needs/comment';
import { type Defaults, takeDefaults } from '../../app/needs/defaults';
import type { AskExtras } from '../../app/needs/draft-need';
import { type ListFilter, type Listing, listNeeds } from '../../app/needs/list';
import { readPicture } from '../../app/needs/pictures';
import { type HoldOptions, holdNeed, ruleOnNeed } from '../../app/needs/rule';
import { type ListedForRuling, type RuledMany, ruleRecommended } from '../../app/needs/rule-many';
import { showNeed } from '../../app/needs/show';
import { noteShown } from '../../app/needs/shown';
import { waitForNeed } from '../../app/needs/wait';
import { watchNeeds } from '../../app/needs/watch';
import { withdrawNeed } from '../../app/needs/withdraw';
import type { SnoozeOptions } from '../../app/status/put-off';
import { snooze } from '../../app/status/snooze';
import type { PictureFile } from '../../domain/needs/attachments';
import type { NeedView } from '../../domain/needs/view';
import type { Answer } from '../../domain/rulings/decide';
import type { SessionRow } from '../../domain/sessions/rows';
import { known, type Run, type Waiting } from './run';

/** A need, with the `digest` of the ask that was read and a note for its ruling. */
export type ShownNeed = { id: string } & Pick<Answer, 'note' | 'digest'>;

export interface Needs {
  add(ask: Ask, options?: AskExtras & { dryRun?: boolean }): NeedView;
  /** What `revision` leaves out stays as it is. */
  amend(id: string, revision: Ask, options?: AskExtras & { dryRun?: boolean }): NeedView;
  picture(id: string, hash: string): PictureFile;
  list(filter?: ListFilter): Listing;
  show(id: string): NeedView;
  /** `answer` is an option's key, or the parts of a ruling. */
  rule(id: string, answer: string | Answer): NeedView;
  /** Takes each need's recommendation, and leaves out those that want a look of their own. */
  ruleRecommended(needs: readonly (string | ShownNeed)[]): RuledMany;
  hold(id: string, options?: HoldOptions): NeedView;
  /** `id` names a need or a waiting session. */
  snooze(id: string, options: SnoozeOptions): NeedView | SessionRow;
  /** The person asks back, or the asker replies. The need stays open. */
  comment(id: string, text: string): NeedView;
  withdraw(id: string): NeedView;
  /** Rejects with the code `nothing-yet` on a time-out or an abort. With `comments`, the need may still be open. */
  wait(id: string, options?: Waiting & { comments?: boolean }): Promise<NeedView>;
  ack(id: string): NeedView;
  apply(id: string): Applied;
  revert(id: string): Applied;
  defaults(): Defaults;
  /** Tells each need that is added or changes. Returns a function that stops watching; the process stays alive until then. */
  watch(watcher: (need: NeedView) => unknown): () => void;
}

function answerOf(answer: string | Answer = {}): Answer {
  return typeof answer === 'string'
    ? { key: answer }
    : known(answer, ['key', 'note', 'done', 'only', 'change', 'digest']);
}

function listedOf(need: string | ShownNeed): ListedForRuling {
  if (typeof need === 'string') return { need };
  const { id, ...rest } = known(need, ['id', 'note', 'digest']);
  return { need: id, ...rest };
}

export function needsOf(run: Run): Needs {
  return {
    add: (ask, options) => run((context) => addNeed(context, ask, known(options, ['diff', 'tz', 'dryRun'])).view),
    amend: (id, revision, options) =>
      run((context) => amendNeed(context, id, revision, known(options, ['diff', 'tz', 'dryRun'])).view),
    picture: (id, hash) => run((context) => readPicture(context, id, hash)),
    list: (filter) =>
      run((context) => {
        const listing = listNeeds(context, filter);
        noteShown(context, listing.needs);
        return listing;
      }),
    show: (id) =>
      run((context) => {
        const view = showNeed(context, id);
        noteShown(context, [view]);
        return view;
      }),
    rule: (id, answer) => run((context) => ruleOnNeed(context, id, answerOf(answer)).view),
    ruleRecommended: (needs) => run((context) => ruleRecommended(context, needs.map(listedOf))),
    hold: (id, options) => run((context) => holdNeed(context, id, known(options, ['note', 'digest', 'release'])).view),
    snooze: (id, options) => run((context) => snooze(context, id, known(options, ['until', 'tz', 'clear']) ?? {})),
    comment: (id, text) => run((context) => commentOnNeed(context, id, text)),
    withdraw: (id) => run((context) => withdrawNeed(context, id)),
    wait: async (id, options) =>
      run((context) => waitForNeed(context, id, known(options, ['timeoutMs', 'signal', 'comments']))),
    ack: (id) => run((context) => ackNeed(context, id)),
    apply: (id) => run((context) => applyNeed(context, id)),
    revert: (id) => run((context) => revertNeed(context, id)),
    defaults: () => run(takeDefaults),
    watch: (watcher) => run((context) => watchNeeds(context, watcher)),
  };
}
