import { shellWord } from './text/shell-words';

/** Why a record that claims to be the person's does not count as theirs on this host. */
export type Doubt = 'no-receipt' | 'unsigned' | 'untrusted' | 'bad-signature' | 'other-need' | 'replaced';

/** Something that is stored as the person's, and that this host cannot verify. */
export interface Unverified {
  /** Such as `ruling`, `hold` or `comment`. */
  what: string;
  /** In a list: the need or the session that it is about. */
  on?: string;
  /** The host that it claims to come from. */
  host: string;
  why: string;
  /** The one command that makes it count, if it is the person's. */
  mend: string;
}

/** A host where the person has something to settle, and that would not take their word from this one. */
export interface Unpaired {
  host: string;
  /** The command to run on that host. */
  mend: string;
}

export function unpairedSentence(host: string): string {
  return `${host} does not trust this host, so what you say here does not count there.`;
}

/** Anybody may have written the name into a file, and an agent may read it. So only a plain name is repeated. */
function hostWord(host: string): string {
  return /^[\p{L}\p{N}_.@-]{1,64}$/u.test(host) ? host : 'HOST';
}

/** It has no `--fingerprint`, as the one in the store could be forged. The command then asks the person to compare. */
export function trustCommand(host: string): string {
  return `needs trust ${shellWord(hostWord(host))}`;
}

/** `again` is the command by which the person says the same thing anew. */
export function unverifiedOf(what: string, host: string, doubt: Doubt, again: string): Unverified {
  const why = {
    'no-receipt': 'this host has no receipt for it',
    unsigned: 'it has no signature',
    untrusted: `it is signed as ${hostWord(host)}, which this host does not trust`,
    'bad-signature': `its signature is not that of ${hostWord(host)}`,
    'other-need': "it was made before the need's time of creation was changed",
    replaced: 'you have replaced or removed it since',
  }[doubt];
  return { what, host: hostWord(host), why, mend: doubt === 'untrusted' ? trustCommand(host) : again };
}

export function unverifiedSentence({ what, on, why }: Unverified): string {
  return `An unverified ${what}${on ? ` on ${on}` : ''} does not count: ${why}.`;
}

export function describeUnverified(unverified: Unverified): string {
  return `${unverifiedSentence(unverified)} If it is yours, run \`${unverified.mend}\`.`;
}
