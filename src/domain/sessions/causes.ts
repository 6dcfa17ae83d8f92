interface Cause {
  /** What every face calls it. */
  name: string;
  /** The command that mends it. A blind spot adds the arguments, or names a better one. */
  mend: string;
  /** Where a headline gives a number: what is counted, and what is said of those. */
  counted?: [noun: string, words: string];
  /** The one-line status has a count that covers it, and so leaves out its name and mend. */
  isTallied?: true;
}

const UNCHECKED: Cause['counted'] = ['session', 'could not be checked'];

const TABLE = {
  'store-missing': { name: 'store missing', mend: 'needs doctor' },
  unreadable: { name: 'unreadable', mend: 'needs check', counted: ['record', 'could not be read'], isTallied: true },
  'unknown-value': { name: 'written by a later release', mend: 'needs check' },
  'disk-full': { name: 'disk full', mend: 'needs doctor' },
  'event-lost': { name: 'event lost', mend: 'needs dismiss lost-events' },
  'hooks-cannot-run': { name: 'hooks cannot run', mend: 'needs setup' },
  'peer-never-synced': { name: 'peer never synced', mend: 'needs sync' },
  'peer-stale': { name: 'peer not synced lately', mend: 'needs sync' },
  'peer-empty': { name: 'peer empty', mend: 'needs sync' },
  'peer-unreachable': { name: 'peer out of reach', mend: 'needs sync', counted: ['peer', 'out of reach'] },
  'host-silent': { name: 'host silent', mend: 'needs workspace mark' },
  'host-twin': { name: 'two machines with one name', mend: 'needs workspace mark' },
  'host-blind': { name: 'a host cannot look', mend: 'needs doctor' },
  'host-version': { name: 'a host runs another version', mend: 'needs doctor' },
  'record-in-transit': { name: 'record in transit', mend: 'needs sync' },
  'scan-overdue': { name: 'closed needs not checked', mend: 'needs tick' },
  'session-errored': { name: 'errored', mend: 'needs dismiss', counted: ['session', 'errored'], isTallied: true },
  'session-stalled': { name: 'stalled', mend: 'needs stop', counted: ['session', 'stalled'], isTallied: true },
  'session-unknown': { name: 'unknown', mend: 'needs jump', counted: UNCHECKED, isTallied: true },
  'turn-unread': { name: 'turn not read', mend: 'needs jump', counted: UNCHECKED },
  'verdict-pending': { name: 'verdict pending', mend: 'needs jump', counted: UNCHECKED, isTallied: true },
  'dialog-dismissed': { name: 'dialog dismissed', mend: 'needs jump', counted: ['open dialog', 'dismissed'] },
  'reply-undelivered': { name: 'reply undelivered', mend: 'needs reply --clear' },
  'reply-held-back': { name: 'reply held back', mend: 'needs reply --send' },
  'clear-too-late': { name: 'reply not taken back', mend: 'needs reply --clear' },
  'ruling-unverified': { name: 'unverified ruling', mend: 'needs rule' },
  'host-unpaired': { name: 'host not paired', mend: 'needs trust' },
} satisfies Record<string, Cause>;

/** Every reason not to say "all clear", other than an ask. No face has words of its own for one. */
export const CAUSES: Record<keyof typeof TABLE, Cause> = TABLE;

/** One reason why something may need the person without our knowing. `mend` is a command. */
export interface BlindSpot {
  cause: keyof typeof TABLE;
  message: string;
  mend: string;
  /** What it is about, where that is one host, session, need or file. A session comes with its host. */
  host?: string;
  sessionId?: string;
  need?: string;
  file?: string;
  /** Names the lost events that it stands for, so that dismissing it dismisses no other. */
  lost?: string[];
}

/** `args` complete the cause's mend, and are quoted for a shell already. */
export function blindSpot(cause: BlindSpot['cause'], message: string, ...args: string[]): BlindSpot {
  return { cause, message, mend: [CAUSES[cause].mend, ...args].join(' ') };
}
