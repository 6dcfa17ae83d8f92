import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR } from '../../src/domain/time';
import { ASK, generate } from './generate';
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

function byRule(machine: Machine): Run {
  machine.run({ args: ['allow', 'add', 'npm test'] });
  return { ...hookEvent('agent-0', 'PermissionRequest'), args: ['hook', 'claude', '--wait'] };
}

/** Earlier rows have changed the store. A file that changed a moment ago is read again, so it takes two runs to come to rest. */
function atRest(...args: string[]): Row['prepare'] {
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

/** As Syncthing does. */
function afterArrival(machine: Machine): Run {
  machine.run({ args: ['status'] });
  generate(machine.context, 1, 1, Date.now() + HOUR);
  return { args: ['status'] };
}

/** Another machine, with a cache of its own, asks in the peer's folder. */
function afterChangeAtPeer(): Row['prepare'] {
  const sync = atRest('sync', 'PEER');
  return (machine) => {
    const run = sync(machine);
    const env = { HOME: join(machine.home, 'lab'), NEEDS_HOST: 'lab', NEEDS_DIR: machine.peer() };
    machine.run({ ...add(), env });
    return run;
  };
}

export const ROWS: Row[] = [
  { name: '`hook`, a tool event', limit: 1.5, prepare: toolEvent },
  { name: '`hook`, delivering a ruling', limit: 2.5, prepare: delivery },
  { name: '`hook`, a permission that a rule answers', limit: 4, prepare: byRule },
  { name: '`add`', limit: 2.5, prepare: () => add() },
  { name: '`show`', limit: 2.5, prepare: (machine) => ({ args: ['show', machine.openId() ?? newId(machine)] }) },
  { name: '`rule`', limit: 2.5, prepare: (machine) => ({ args: ['rule', newId(machine), 'y'] }) },
  { name: '`board put`', limit: 2.5, prepare: () => ({ args: ['board', 'put', 'progress', `Step ${serial++}`] }) },
  { name: '`status --short`', limit: 2.5, prepare: atRest('status', '--short') },
  { name: '`list`', limit: 3, prepare: atRest('list') },
  { name: '`list --json`', limit: 3, prepare: atRest('list', '--json') },
  { name: '`status`', limit: 3, prepare: atRest('status') },
  { name: '`history`, a page', limit: 3, prepare: atRest('history') },
  { name: '`list`, after an ask and its ruling', limit: 4.5, prepare: afterRuling('list') },
  { name: '`status`, after an edit by hand', limit: 4.5, prepare: afterEdit('status') },
  { name: '`tick`, nothing to do', limit: 10, prepare: atRest('tick') },
  { name: '`sync`, nothing to do', limit: 10, prepare: atRest('sync', 'PEER') },
  { name: '`tick`, after one ruling', limit: 12, prepare: afterRuling('tick') },
  { name: '`status`, after another program added a file', limit: 6, prepare: afterArrival },
  { name: '`sync` of one change from a folder peer', limit: 12, prepare: afterChangeAtPeer() },
  // Fewer needs than a page have these words, so the search cannot end early.
  { name: '`history --search`, after the first', limit: 10, prepare: atRest('history', '--search', '4242 cursor') },
];

/** On `MANY_DEFAULTS`. */
export const DEFAULTS_ROWS: Row[] = [
  { name: '`list`, with 4,500 defaults', limit: 3, prepare: atRest('list') },
  { name: '`status`, with 4,500 defaults', limit: 3, prepare: atRest('status') },
  { name: '`sync`, nothing to do, with 4,500 defaults', limit: 8, prepare: atRest('sync', 'PEER') },
];
