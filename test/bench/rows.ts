import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASK } from './generate';
import { hookEvent, type Machine, type Run } from './harness';

export interface Row {
  name: string;
  /** As a multiple of `node -e 0`, on 10,000 needs. */
  limit: number;
  /** As a multiple of the same command on an empty store. */
  emptyLimit?: number;
  /** With no cache it does the same as `list`: it reads every record. */
  isColdAsList?: boolean;
  /** Not timed. It gives the run that is. */
  prepare(machine: Machine): Run;
}

let serial = 0;

function add(session = `asker-${serial}`): Run {
  const options = ASK.options.flatMap((option) => ['--option', Object.values(option).join('|')]);
  const texts = ['--title', `Question ${serial++}?`, '--why', ASK.why, '--note', ASK.evidence.note];
  return { args: ['add', '--kind', 'choice', ...texts, ...options, '--recommend', 'y'], session };
}

function newId(machine: Machine, session?: string): string {
  return machine.run(add(session)).stdout.trim();
}

/** The agent has an ask open, so the hook must look for a ruling. */
function toolEvent(machine: Machine): Run {
  if (machine.run({ args: ['list', '--mine'], session: 'agent-0' }).stdout.startsWith('No needs'))
    newId(machine, 'agent-0');
  machine.run(hookEvent('agent-0', 'PostToolUse'));
  return hookEvent('agent-0', 'PostToolUse');
}

function delivery(machine: Machine): Run {
  const session = `agent-${1 + (serial % 9)}`;
  machine.run({ args: ['rule', newId(machine, session), 'y'] });
  return hookEvent(session, 'PostToolUse');
}

/** Earlier rows have changed the store. A file that changed a moment ago is read again, so it takes two runs to settle. */
function settled(...args: string[]): Row['prepare'] {
  return (machine) => {
    const run = { args: args.map((arg) => (arg === 'PEER' ? machine.peer() : arg)) };
    machine.run(run);
    machine.run(run);
    return run;
  };
}

function afterEdit(command: string): Row['prepare'] {
  return (machine) => {
    const id = machine.openId() ?? newId(machine);
    machine.run({ args: [command] });
    appendFileSync(join(machine.dir, `needs/${id}.yaml`), '# edited\n');
    return { args: [command] };
  };
}

export const ROWS: Row[] = [
  { name: '`hook`, a tool event', limit: 1.5, prepare: toolEvent },
  { name: '`hook`, delivering a ruling', limit: 2.5, prepare: delivery },
  { name: '`show`', limit: 2.5, prepare: (machine) => ({ args: ['show', machine.openId() ?? newId(machine)] }) },
  { name: '`status --short`', limit: 2.5, isColdAsList: true, prepare: settled('status', '--short') },
  { name: '`add`', limit: 2.8, emptyLimit: 1.3, prepare: () => add() },
  { name: '`rule`', limit: 2.8, emptyLimit: 1.3, prepare: (machine) => ({ args: ['rule', newId(machine), 'y'] }) },
  {
    name: '`board put`',
    limit: 2.8,
    emptyLimit: 1.3,
    prepare: () => ({ args: ['board', 'put', 'progress', `Step ${serial++}`] }),
  },
  { name: '`list`', limit: 3, prepare: settled('list') },
  { name: '`status`', limit: 3, isColdAsList: true, prepare: settled('status') },
  { name: '`list --json`', limit: 3, isColdAsList: true, prepare: settled('list', '--json') },
  { name: '`list`, one record changed', limit: 4.5, isColdAsList: true, prepare: afterEdit('list') },
  { name: '`status`, one record changed', limit: 4.5, isColdAsList: true, prepare: afterEdit('status') },
  { name: '`sync`, nothing to do', limit: 8, prepare: settled('sync', 'PEER') },
];
