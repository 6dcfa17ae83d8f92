import { readFileSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { mappingIn, textIn } from '../../domain/shape/values';
import { uniqueWord } from '../files/atomic-write';
import { shortHostName } from '../files/places';
import type { Environment } from '../programs/run';
import { StateFolder } from './folder';

/** What a machine remembers of itself, since the system's host name can change with the network. */
export interface Identity {
  /** Random, so that two machines with one name can be told apart. */
  id: string;
  /** The system's host name at first use. */
  name: string;
  /** The name that it last went by in each store, by the store's folder. */
  inStore: Record<string, unknown>;
}

/** Named for the system's own id where there is one, as a home folder can be shared or copied between machines. */
function identityName(): string {
  const system = orNothing(() => readFileSync('/etc/machine-id', 'utf8').trim()) ?? '';
  return `identity-${fingerprint(system, 8)}.json`;
}

function readIdentity(env: Environment): Identity | undefined {
  const { id, name, inStore } = mappingIn(new StateFolder(env).read(identityName()));
  return textIn(id) && textIn(name) ? { id: textIn(id), name: textIn(name), inStore: mappingIn(inStore) } : undefined;
}

/** It never throws: a sandbox cannot write the state folder, and the next command outside one will. */
export function saveIdentity(env: Environment, identity: Identity, onlyIfFree = false): void {
  orNothing(() => new StateFolder(env).write(identityName(), identity, { onlyIfFree }));
}

export function ownIdentity(env: Environment): Identity {
  const known = readIdentity(env);
  if (known) return known;
  const made = { id: fingerprint([uniqueWord(), Date.now()]), name: shortHostName(), inStore: {} };
  // Another command may be making one too, and then the first stays. A damaged file is replaced.
  saveIdentity(env, made, true);
  if (!readIdentity(env)) saveIdentity(env, made);
  return readIdentity(env) ?? made;
}
