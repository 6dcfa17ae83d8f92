import type { Host, Observation, Override } from '../../../schemas/fleet';
import type { ReplyRecord } from '../../../schemas/reply';
import type { Session } from '../../../schemas/session';
import type { SessionSnooze } from '../../../schemas/snooze';
import type { SubState } from '../../../schemas/substates';
import type { Item } from '../board/line';
import type { NeedRow } from '../needs/view';
import type { Unpaired, Unverified } from '../proof';
import type { QuotaSource } from './usage';

export const CAUSES = {
  'store-missing': 'store missing',
  unreadable: 'unreadable',
  'unknown-value': 'written by a later release',
  'disk-full': 'disk full',
  'event-lost': 'event lost',
  'hooks-cannot-run': 'hooks cannot run',
  'peer-never-synced': 'peer never synced',
  'peer-stale': 'peer not synced lately',
  'peer-empty': 'peer empty',
  'peer-unreachable': 'peer out of reach',
  'host-silent': 'host silent',
  'host-blind': 'a host cannot look',
  'record-in-transit': 'record in transit',
  'scan-overdue': 'closed needs not checked',
  'session-errored': 'errored',
  'session-unknown': 'unknown',
  'turn-unread': 'turn not read',
  'verdict-pending': 'verdict pending',
  'dialog-dismissed': 'dialog dismissed',
  'reply-undelivered': 'reply undelivered',
  'reply-held-back': 'reply held back',
  'clear-too-late': 'reply not taken back',
  'ruling-unverified': 'unverified ruling',
  'host-unpaired': 'host not paired',
} as const;

/** One reason why something may need the person without our knowing. `mend` is a command. */
export interface BlindSpot {
  cause: keyof typeof CAUSES;
  message: string;
  mend: string;
}

/** All that the status is worked out from. */
export interface Fleet {
  /** This host. */
  here: string;
  rows: NeedRow[];
  defaulted?: NeedRow[];
  unlisted?: { defaulted: number; undelivered: number } | undefined;
  /** It may leave out those that ended too long ago to be listed. */
  sessions: Session[];
  /** The quota readings of the sessions that are left out. */
  olderQuota?: QuotaSource[];
  /** The probe's findings on this host's sessions, by id. */
  probed: ReadonlyMap<string, Observation>;
  hosts: Host[];
  overrides: Override[];
  snoozes?: SessionSnooze[];
  states: SubState[];
  board: (Item & { board: string })[];
  /** One that is not simply a damaged record comes with its own cause and mend. */
  unreadable: ({ file: string; problem: string } & Partial<Omit<BlindSpot, 'message'>>)[];
  /** Those that are neither delivered nor cleared. */
  replies?: ReplyRecord[];
  provenReplies?: ReadonlySet<string>;
  unverified?: Unverified[];
  unpaired?: Unpaired[];
  /** What only I/O could find. */
  blindSpots?: BlindSpot[];
  storeMissing?: true;
}
