import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASK } from './generate';
import { hookEvent, type Machine, type Run } from './harness';

export interface Row {
  name: string;
  /** As a multiple of `node -e 0`, on the main case. */
  limit: number;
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
  const done = new Set<Machine>();
  return (machine) => {
    const run = { args: args.map((arg) => (arg === 'PEER' ? machine.peer() : arg)) };
    for (let left = done.has(machine) ? 0 : 2; left > 0; left--) machine.run(run);
    done.add(machine);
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

/** A busy fleet writes between any two reads. */
function afterRuling(...args: string[]): Row['prepare'] {
  return (machine) => {
    machine.run({ args: ['rule', newId(machine), 'y'] });
    return { args };
  };
}

export const ROWS: Row[] = [
  { name: '`hook`, a tool event', limit: 1.5, prepare: toolEvent },
  { name: '`hook`, delivering a ruling', limit: 2.5, prepare: delivery },
  { name: '`add`', limit: 2.5, prepare: () => add() },
  { name: '`show`', limit: 2.5, prepare: (machine) => ({ args: ['show', machine.openId() ?? newId(machine)] }) },
  { name: '`rule`', limit: 2.5, prepare: (machine) => ({ args: ['rule', newId(machine), 'y'] }) },
  { name: '`board put`', limit: 2.5, prepare: () => ({ args: ['board', 'put', 'progress', `Step ${serial++}`] }) },
  { name: '`status --short`', limit: 2.5, prepare: settled('status', '--short') },
  { name: '`list`', limit: 3, prepare: settled('list') },
  { name: '`list --json`', limit: 3, prepare: settled('list', '--json') },
  { name: '`status`', limit: 3, prepare: settled('status') },
  { name: '`history`, a page', limit: 3, prepare: settled('history') },
  { name: '`list`, after an ask and its ruling', limit: 4.5, prepare: afterRuling('list') },
  { name: '`status`, after an edit by hand', limit: 4.5, prepare: afterEdit('status') },
  { name: '`tick`, nothing to do', limit: 10, prepare: settled('tick') },
  { name: '`sync`, nothing to do', limit: 10, prepare: settled('sync', 'PEER') },
];
