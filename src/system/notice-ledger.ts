import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf } from '../domain/errors';
import { type Pace, UNUSED } from '../domain/notices/pace';
import { MINUTE, WEEK } from '../domain/time';
import { writeAtomically } from './atomic-write';
import { readJsonFile } from './json-file';
import { ourFolder } from './places';
import type { Environment } from './programs';

/** `done` has nothing left to clear: it is cleared, or it was another host's to send. */
export type Stage = 'sent' | 'done';

/** Longer than any request may take. */
const ABANDONED_AFTER = MINUTE;

/** Which notices one notifier has sent from this machine: a file for each, named for its key and its stage. */
export class NoticeLedger {
  private readonly folder: string;

  constructor(env: Environment, name: string) {
    this.folder = join(ourFolder(env, 'STATE'), 'notices', name);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  keysAt(stage: Stage): string[] {
    return readdirSync(this.folder).flatMap((file) =>
      file.endsWith(`.${stage}`) ? [file.slice(0, -stage.length - 1)] : [],
    );
  }

  isAt(key: string, stage: Stage): boolean {
    return this.ageOf(key, stage) !== undefined;
  }

  isNew(key: string): boolean {
    return !this.isAt(key, 'sent') && !this.isAt(key, 'done');
  }

  handleOf(key: string): string {
    return readFileSync(this.fileOf(key, 'sent'), 'utf8');
  }

  markSent(key: string, handle: string): void {
    writeFileSync(this.fileOf(key, 'sent'), handle);
  }

  markDone(key: string): void {
    writeFileSync(this.fileOf(key, 'done'), '');
    rmSync(this.fileOf(key, 'sent'), { force: true });
  }

  /** An ask can be reopened by an undo, so it is remembered for a while after its answer. */
  forget(key: string): void {
    if ((this.ageOf(key, 'done') ?? 0) > 4 * WEEK) rmSync(this.fileOf(key, 'done'), { force: true });
  }

  pace(): Pace {
    return {
      ...UNUSED,
      ...readJsonFile<Partial<Pace>>(join(this.folder, 'pace.json')),
    };
  }

  keepPace(pace: Pace): void {
    writeAtomically(join(this.folder, 'pace.json'), JSON.stringify(pace));
  }

  /** Runs `work`, or gives false where another process is sending. A killed process's claim expires. */
  async alone(work: () => Promise<void>): Promise<boolean> {
    const key = 'sender';
    const claim = this.fileOf(key, 'busy');
    try {
      if ((this.ageOf(key, 'busy') ?? 0) > ABANDONED_AFTER) renameSync(claim, join(this.folder, 'abandoned'));
      writeFileSync(claim, '', { flag: 'wx' });
    } catch (error) {
      if (errnoOf(error) === 'EEXIST' || errnoOf(error) === 'ENOENT') return false;
      throw error;
    }
    try {
      await work();
      return true;
    } finally {
      rmSync(claim, { force: true });
    }
  }

  private fileOf(key: string, stage: Stage | 'busy'): string {
    return join(this.folder, `${key}.${stage}`);
  }

  private ageOf(key: string, stage: Stage | 'busy'): number | undefined {
    const stats = statSync(this.fileOf(key, stage), { throwIfNoEntry: false });
    return stats && Date.now() - stats.mtimeMs;
  }
}
