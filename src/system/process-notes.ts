import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentProcess } from '../../schemas/session';
import { orNothing } from '../domain/errors';
import { fingerprint } from '../domain/hash';
import { mappingIn, textIn } from '../domain/shape/values';
import { DAY } from '../domain/time';
import { writeAtomically } from './atomic-write';
import { readJsonFile } from './json-file';
import { ourFolder } from './places';
import { isGone } from './processes';
import type { Environment } from './programs';

// Which processes run a session. The store says so too, but an agent can edit it or name another, and finding one
// process there means reading every session. Each note is a folder in the state folder, with a file for each session.

const ABOUT = 'process.json';

export interface About {
  /** The client whose hooks named the process; empty where `needs report` did. */
  client: string;
  /** The store that its sessions report to. */
  store: string;
}

export class ProcessNote {
  private readonly folder: string;

  /** The start time is part of the name, so a later process with the same pid has no note. */
  constructor(env: Environment, { pid, startedAt, namespace }: AgentProcess) {
    this.folder = `${ourFolder(env, 'STATE')}/processes/${pid}-${`${startedAt}-${namespace}`.replace(/\W+/g, '.')}`;
  }

  /** Nothing where the process has no note. */
  about(): About | undefined {
    if (!existsSync(this.folder)) return undefined;
    const { client, store } = mappingIn(readJsonFile(join(this.folder, ABOUT)));
    return { client: textIn(client), store: textIn(store) };
  }

  has(sessionId: string): boolean {
    return existsSync(this.fileOf(sessionId));
  }

  /** Empty where the process runs no session, or several. */
  onlySession(): string {
    const [only, other] = this.sessionFiles();
    return only && !other ? textIn(readJsonFile(only)) : '';
  }

  add(sessionId: string, about: About): void {
    if (mkdirSync(this.folder, { recursive: true, mode: 0o700 })) removeOldNotes(dirname(this.folder));
    writeAtomically(join(this.folder, ABOUT), JSON.stringify(about));
    writeAtomically(this.fileOf(sessionId), JSON.stringify(sessionId));
  }

  remove(sessionId: string): void {
    rmSync(this.fileOf(sessionId), { force: true });
  }

  removeAllBut(sessionId: string): void {
    for (const file of this.sessionFiles()) if (file !== this.fileOf(sessionId)) rmSync(file, { force: true });
  }

  discardIfUnused(): void {
    if (this.sessionFiles().length === 0) rmSync(this.folder, { recursive: true, force: true });
  }

  private fileOf(sessionId: string): string {
    return join(this.folder, `session-${fingerprint(sessionId)}`);
  }

  private sessionFiles(): string[] {
    const names = orNothing(() => readdirSync(this.folder)) ?? [];
    return names.filter((name) => name.startsWith('session-')).map((name) => join(this.folder, name));
  }
}

/** A new note may be of another machine or container that shares the home folder, whose pids cannot be seen here. */
function removeOldNotes(folder: string): void {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const isOld = (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - DAY;
    if (isOld && isGone(Number.parseInt(name, 10))) orNothing(() => rmSync(path, { recursive: true }));
  }
}
