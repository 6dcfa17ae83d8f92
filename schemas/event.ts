export const EVENT_TYPES = [
  'need.added',
  'need.amended',
  'need.ruled',
  'need.defaulted',
  'need.withdrawn',
  'need.snoozed',
  'need.released',
  'need.commented',
  'substates.changed',
  'board.changed',
  'sync.conflict',
  'agent.waiting',
  'agent.substate',
  'dialog.answered',
  'rule.added',
  'rule.removed',
  'session.replied',
  'session.stopped',
  'session.resumed',
  'session.snoozed',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** Changes that a user's hook may refuse. */
export const GATES = [
  'before:need.add',
  'before:need.rule',
  'before:substates.change',
  'before:dialog.answer',
  'before:session.reply',
] as const;
export type Gate = (typeof GATES)[number];

/** Whether a hook's `on` matches this event. A final `*` matches any ending, but a gate only after `before:`. */
export function isHookedOn(on: string, type: string): boolean {
  if (!on.endsWith('*')) return on === type;
  return type.startsWith(on.slice(0, -1)) && on.startsWith('before:') === type.startsWith('before:');
}
