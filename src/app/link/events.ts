/** A change in the link's state. A state that lasts is reported once. */
export type LinkEvent =
  | { type: 'live' | 'removed'; peer: string }
  | { type: 'lost'; peer: string; message: string; hint: string }
  /** Another link holds the store. */
  | { type: 'waiting' }
  | { type: 'no-peers' }
  /** The config cannot be read, and the last good one holds. */
  | { type: 'problem'; message: string; hint: string };

export type Tell = (event: LinkEvent) => void;
