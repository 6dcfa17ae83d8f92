import { type Application, applicationSchema } from '../../../schemas/application';
import { type Line, lineSchema, type Pop, popSchema } from '../../../schemas/board';
import { DIALOG_ID, type DialogRecord, dialogSchema, type Presence, presenceSchema } from '../../../schemas/dialog';
import { type Host, hostSchema, type Override, overrideSchema } from '../../../schemas/fleet';
import { type Look, lookSchema } from '../../../schemas/look';
import { type Machine, machineSchema } from '../../../schemas/machine';
import { NEED_ID, REPLY_ID } from '../../../schemas/names';
import { type Need, needSchema } from '../../../schemas/need';
import { PICTURE_HASH, type PictureRecord, pictureSchema } from '../../../schemas/picture';
import { type ReplyRecord, replySchema } from '../../../schemas/reply';
import { type ReviewRecord, reviewSchema } from '../../../schemas/review';
import { RULE_ID, type Rule, ruleSchema, type Tally, tallySchema } from '../../../schemas/rule';
import { RULING_ID, type RulingRecord, rulingSchema } from '../../../schemas/ruling';
import { type Seen, seenSchema } from '../../../schemas/seen';
import { type SessionSnooze, snoozeSchema } from '../../../schemas/snooze';
import { type SubStateSet, subStateSetSchema } from '../../../schemas/substates';
import { type HostKey, hostKeySchema, SIGNED_ID, type Signed, signedSchema } from '../../../schemas/trust';
import { fingerprint } from '../../domain/hash';
import {
  isIntact,
  isShown,
  lineMerger,
  needCollisions,
  needMerger,
  pictureMerger,
  replyMerger,
} from '../../domain/merge/mergers';
import { newestWins, type Version, writtenOnce } from '../../domain/merge/stamps';
import { defectsOf } from '../../domain/needs/rules';
import { digestOf } from '../../domain/rulings/state';
import { endOfReply } from '../../domain/sessions/replies';
import { repeatsIn } from '../../domain/substates/set';
import { DAY, HOUR, millis, WEEK } from '../../domain/time';
import { SAFE_NAME, safeName } from '../../system/files/rooted-files';
import { hasOwnId } from '../codec/ruling';
import type { Store } from '../store';
import { foldersOf, type RecordKind, stampedKind } from './kind';
import { SESSIONS } from './sessions';

const BY_DAY = { pageKeyLength: 'YYMMDD'.length, isPagedByDay: true };

export const NEEDS: RecordKind<Need, Version<Need>> = {
  folder: 'needs',
  ...BY_DAY,
  extension: '.yaml',
  name: NEED_ID,
  schema: needSchema,
  merger: needMerger,
  nameOf: (need) => need.id,
  mayReopen: (before, after) =>
    digestOf(before) !== digestOf(after) ||
    (['withdrawnAt', 'seenAt'] as const).some((field) => before[field] !== '' && after[field] === ''),
  collisions: needCollisions,
  defectsOf,
};

export const RULINGS: RecordKind<RulingRecord> = {
  folder: 'rulings',
  ...BY_DAY,
  extension: '.yaml',
  name: RULING_ID,
  schema: rulingSchema,
  merger: writtenOnce(hasOwnId),
  nameOf: (ruling) => ruling.id,
  belongsTo: ({ need }) => `${NEEDS.folder}/${need}${NEEDS.extension}`,
};

export function applicationName({ need, needCreatedAt }: Pick<Application, 'need' | 'needCreatedAt'>): string {
  return fingerprint([need, millis(needCreatedAt)]);
}

export const APPLICATIONS = stampedKind<Application>('applied', applicationSchema, {
  pageKeyLength: 1,
  nameOf: applicationName,
});

export const SUBSTATES = stampedKind<SubStateSet>('', subStateSetSchema, {
  name: 'substates',
  merger: newestWins<SubStateSet>((set) => set.states),
  defectsOf: (set) => repeatsIn(set.states),
});

export const LINES = stampedKind<Line>('board', lineSchema, {
  isGrouped: true,
  extension: '.yaml',
  merger: lineMerger,
});

export const POPS = stampedKind<Pop>('pops', popSchema, {
  merger: newestWins<Pop>(({ host, sessionId }) => [host, sessionId]),
  expiresAt: ({ stamp }) => millis(stamp?.at) + 2 * WEEK,
});

export function boardFolder(board: string): string {
  return `${LINES.folder}/${safeName(board)}`;
}

export const MACHINES = stampedKind<Machine>('machines', machineSchema, {
  // One that runs stays, or a machine that fell silent would be hidden by its twin.
  expiresAt: ({ isStopped, stamp }) => (isStopped === false ? undefined : millis(stamp?.at) + 2 * WEEK),
});

export function hostName(host: string): string {
  return fingerprint(host);
}

export const HOSTS = stampedKind<Host>('hosts', hostSchema, { nameOf: ({ host }) => hostName(host) });

export function overrideName({ type, host, target }: Pick<Override, 'type' | 'host' | 'target'>): string {
  return fingerprint([type, host, target]);
}

export const OVERRIDES = stampedKind<Override>('marks', overrideSchema, {
  isWord: true,
  merger: newestWins<Override>(({ type, state }) => (type === 'workspace' ? state : null)),
  nameOf: overrideName,
  // By that age, the session that it is about has been removed.
  expiresAt: ({ type, stamp }) => (type === 'dismissal' ? millis(stamp?.at) + 2 * WEEK : undefined),
});

export function snoozeName({ host, sessionId }: Pick<SessionSnooze, 'host' | 'sessionId'>): string {
  return fingerprint([host, sessionId]);
}

export const SNOOZES = stampedKind<SessionSnooze>('snoozes', snoozeSchema, {
  isWord: true,
  nameOf: snoozeName,
  expiresAt: ({ until }) => millis(until) + 2 * WEEK,
});

export const HOST_KEYS = stampedKind<HostKey>('keys', hostKeySchema, { nameOf: ({ host }) => hostName(host) });

export const SIGNED: RecordKind<Signed> = {
  folder: 'signed',
  extension: '.json',
  name: SIGNED_ID,
  schema: signedSchema,
  merger: writtenOnce(),
  nameOf: ({ id }) => id,
  expiresAt: ({ at }) => millis(at) + DAY,
};

export const REPLIES = stampedKind<ReplyRecord>('replies', replySchema, {
  pageKeyLength: 'r-0'.length,
  name: REPLY_ID,
  merger: replyMerger,
  nameOf: ({ id }) => id,
  // An undelivered one stays until the person has cleared it.
  expiresAt: (reply) => (endOfReply(reply) ? millis(reply.at) + 13 * WEEK : undefined),
});

export const DIALOGS = stampedKind<DialogRecord>('dialogs', dialogSchema, {
  pageKeyLength: 'd-0'.length,
  name: DIALOG_ID,
  nameOf: ({ id }) => id,
  // What was answered from the inbox, or by a rule, is kept longer, as their history.
  expiresAt: ({ since, outcome }) => millis(since) + (outcome && !outcome.answer ? DAY : 13 * WEEK),
});

export const PRESENCE = stampedKind<Presence>('presence', presenceSchema, { name: 'person', isWord: true });

export const SEEN = stampedKind<Seen>('seen', seenSchema, { isWord: true });

export const LOOKS = stampedKind<Look>('looks', lookSchema, { isWord: true });

export const RULES = stampedKind<Rule>('rules', ruleSchema, {
  isWord: true,
  isAlwaysProven: true,
  name: RULE_ID,
  nameOf: ({ id }) => id,
  expiresAt: ({ keptUntil }) => millis(keptUntil) + WEEK,
});

export const TALLIES = stampedKind<Tally>('tallies', tallySchema);

export const REVIEWS: RecordKind<ReviewRecord> = {
  folder: 'reviews',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: reviewSchema,
  merger: writtenOnce(),
  expiresAt: ({ at }) => millis(at) + HOUR,
};

export const PICTURES: RecordKind<PictureRecord> = {
  folder: 'pictures',
  extension: '.json',
  name: PICTURE_HASH,
  schema: pictureSchema,
  merger: pictureMerger,
  nameOf: ({ hash }) => hash,
  // The emptied record stays for a day, to tell the peers to drop their bytes too.
  expiresAt: ({ uses }) =>
    Object.values(uses).some(({ isShown }) => isShown)
      ? undefined
      : Object.values(uses).reduce((latest, { at }) => Math.max(latest, millis(at)), 0) + DAY,
  defectsOf: (picture) =>
    isShown(picture) && !isIntact(picture)
      ? [{ rule: 'schema', field: 'data', message: 'does not match its hash', mend: 'Sync, or attach it again.' }]
      : [],
};

/** Rulings come before needs, so that a sync which is cut short never leaves a need looking unanswered. */
const KINDS: RecordKind[] = [
  RULINGS,
  NEEDS,
  APPLICATIONS,
  SUBSTATES,
  LINES,
  POPS,
  MACHINES,
  OVERRIDES,
  SNOOZES,
  HOST_KEYS,
  REPLIES,
  SIGNED,
  RULES,
  PRESENCE,
  SEEN,
  LOOKS,
  DIALOGS,
  SESSIONS,
  HOSTS,
  TALLIES,
  REVIEWS,
  // Last, so that nothing waits behind the largest files.
  PICTURES,
];

/** The folders that contain a folder for each group. */
export const GROUPING_FOLDERS: string[] = KINDS.filter(({ isGrouped }) => isGrouped).map(({ folder }) => folder);

export interface Folder {
  kind: RecordKind;
  folder: string;
}

/** Every folder of records that any of the stores has, or may have. */
export function everyFolder(...stores: Store[]): Folder[] {
  return KINDS.flatMap((kind) => foldersOf(kind, stores).map((folder) => ({ kind, folder })));
}

interface RecordPlace extends Folder {
  name: string;
  /** Of its kind, in the order in which records are synced. */
  rank: number;
}

let patterns: RegExp[] | undefined;

/** The record whose own file this path is. No other path is one that a peer may read or write. */
export function placeOf(file: string): RecordPlace | undefined {
  patterns ??= KINDS.map(({ folder, isGrouped, name, extension }) => {
    const group = isGrouped ? `/${SAFE_NAME.source.slice(1, -1)}` : '';
    return new RegExp(`^(?<folder>${folder}${group})${folder && '/'}(?<name>${name})\\${extension}$`);
  });
  for (const [rank, kind] of KINDS.entries()) {
    const { folder = '', name } = patterns[rank]?.exec(file)?.groups ?? {};
    if (name) return { kind, folder, name, rank };
  }
  return undefined;
}
