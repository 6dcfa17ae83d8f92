// Operations are synchronous, and a `before:` hook may take 30 s. A face that must stay alive runs an operation twice:
// the first run stops at its gates and only notes their questions, and the second, once the hooks have answered, writes.
import { Refused } from '../../domain/errors';
import { askGate } from '../../system/user-hooks';
import type { Context, Gates, Question } from '../context/context';

export class TwoRuns implements Gates {
  private readonly questions = new Map<string, Question>();
  private readonly values = new Map<string, unknown>();
  private refusals: Map<string, string | undefined> | undefined;

  /** The first run has met a gate, so whatever it gave or threw is void. */
  get isWaiting(): boolean {
    return this.questions.size > 0 && !this.refusals;
  }

  refusalOf(question: Question): string | undefined {
    if (this.refusals?.has(question.key)) return this.refusals.get(question.key);
    if (!this.refusals) this.questions.set(question.key, question);
    throw new Refused('It changed while a hook was deciding, so nothing was done.', 'Look at it again.');
  }

  pinned<T>(name: string, make: () => T): T {
    if (!this.values.has(name)) this.values.set(name, make());
    return this.values.get(name) as T;
  }

  /** One question at a time, and each question's hooks in order until one refuses. */
  async ask(env: Context['env'], signal?: AbortSignal): Promise<void> {
    const refusals = new Map<string, string | undefined>();
    for (const { key, commands, event } of this.questions.values()) {
      let reason: string | undefined;
      for (const command of commands) reason ??= await askGate(command, event, env, signal);
      refusals.set(key, reason);
    }
    this.refusals = refusals;
  }
}

/** Runs a write. It gives a promise only where a hook is asked, or where `work` gives one. */
export function withoutBlocking<T>(
  open: () => Context,
  work: (context: Context) => T,
  signal?: AbortSignal,
): T | Promise<T> {
  const gates = new TwoRuns();
  const context = { ...open(), gates };
  try {
    const result = work(context);
    if (!gates.isWaiting) return result;
    Promise.resolve(result).catch(() => {});
  } catch (error) {
    if (!gates.isWaiting) throw error;
  }
  return gates.ask(context.env, signal).then(() => work({ ...open(), gates }));
}
