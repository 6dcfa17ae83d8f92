import { existsSync, mkdirSync, renameSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentProcess } from '../../schemas/session';
import { orNothing } from '../domain/errors';
import { removeIfThere, writeAtomically } from './atomic-write';
import { readJsonFile } from './json-file';
import { pause } from './pause';
import { ourFolder } from './places';
import { agentProcessOf, healthOfProcess } from './processes';
import type { Environment } from './programs';

// Hands one value to a process that waits for it, and brings back one result. The files lie in the state folder,
// which an agent's sandbox cannot write: that is what shows the value to be the person's.

const RESULT_WITHIN_MS = 20_000;
const TAKEN_WITHIN_MS = 3000;

type Stage = 'waiter' | 'claim' | 'offer' | 'taken' | 'result';

export class Handoff<Value, Result> {
  readonly folder: string;

  constructor(
    private readonly env: Environment,
    private readonly name: string,
  ) {
    this.folder = join(ourFolder(env, 'STATE'), 'handoff');
  }

  /** Called by the process that waits. */
  open(): boolean {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return this.write('waiter', agentProcessOf(process.pid, this.env));
  }

  /** The value, if one has been offered. The rename decides between this and an offer being taken back. */
  take(): Value | undefined {
    if (!existsSync(this.file('offer'))) return undefined;
    return orNothing(() => {
      renameSync(this.file('offer'), this.file('taken'));
      return this.read<Value>('taken');
    });
  }

  /** Ends the wait. Whoever made the offer gets `result`. */
  close(result?: Result): void {
    if (result !== undefined && existsSync(this.file('taken'))) this.write('result', result);
    for (const stage of ['waiter', 'taken'] as const) removeIfThere(this.file(stage));
  }

  isWaiting(): boolean {
    const waiter = this.read<AgentProcess>('waiter');
    return waiter !== undefined && healthOfProcess(waiter, this.env) !== 'dead';
  }

  /** Blocks until the waiter has dealt with the value. It gives nothing where the waiter is gone, or had another offer. */
  offer(value: Value): Result | undefined {
    // The claim outlasts the offer, so a second answer cannot slip in after the first was taken, and read its result.
    if (!this.isWaiting() || !this.write('claim', process.pid, true)) return undefined;
    this.write('offer', value);
    const start = performance.now();
    for (; performance.now() - start < RESULT_WITHIN_MS; pause(2)) {
      const isOver = !existsSync(this.file('waiter'));
      const result = this.read<Result>('result');
      if (result !== undefined || isOver) return this.finish(result);
      if (performance.now() - start > TAKEN_WITHIN_MS && this.takeBack()) break;
    }
    return this.finish(undefined);
  }

  private takeBack(): boolean {
    try {
      unlinkSync(this.file('offer'));
      return true;
    } catch {
      return false;
    }
  }

  private finish(result: Result | undefined): Result | undefined {
    for (const stage of ['offer', 'result', 'claim'] as const) removeIfThere(this.file(stage));
    return result;
  }

  private file(stage: Stage): string {
    return join(this.folder, `${this.name}.${stage}`);
  }

  private read<T>(stage: Stage): T | undefined {
    return readJsonFile<T>(this.file(stage));
  }

  private write(stage: Stage, value: unknown, onlyIfFree = false): boolean {
    return writeAtomically(this.file(stage), JSON.stringify(value), { mode: 0o600, onlyIfFree });
  }
}
