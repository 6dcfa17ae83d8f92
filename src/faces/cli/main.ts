// The entry of cli.js: the terminal inbox, all help, and each command that has no bundle of its own.
import type { Command } from 'commander';
import { isTerminal, STDIN, STDOUT } from '../../app/io/streams';
import { type Cli, type Define, runProgram, unknownCommand } from './cli';

/** The module exports a `Define` that is named after the command, as `defineTurnCheck` is after `turn-check`. */
type Entry = [summary: string, load: () => Record<string, Define>];

/** The heading of commands that only the program itself runs. Help leaves them out, and any release may change them. */
const HIDDEN = 'hidden';

/** Every command, by the heading that `needs --help` shows it under. A module is evaluated only when it is run. */
const COMMANDS: Record<string, Record<string, Entry>> = {
  'Every day (or just `needs`, for the inbox):': {
    status: ['Does anything need me?', () => require('./commands/status')],
    list: ['List the open needs, the most pressing first', () => require('./commands/list')],
    show: ['Show all of a need, a dialog or a session', () => require('./commands/show')],
    rule: ['Rule on a need', () => require('./commands/rule')],
    answer: ["Answer a client's permission dialog, form or plan", () => require('./commands/answer')],
    allow: ['Keep standing rules that answer permissions for you', () => require('./commands/allow')],
    reply: ['Say something to a session, as your own message', () => require('./commands/steering')],
    stop: ["End a session's running turn", () => require('./commands/steering')],
    history: ['List what was ruled, defaulted, answered and replied', () => require('./commands/history')],
  },
  'Now and then:': {
    away: ['Say that you are away from the panes', () => require('./commands/follow-up')],
    hold: ['Keep a need open, undo a ruling, or release the hold', () => require('./commands/follow-up')],
    snooze: ['Put off a need, or a waiting or stalled session', () => require('./commands/follow-up')],
    serve: ['Serve the web page, to rule from a phone', () => require('./commands/other-faces')],
    jump: ['Go to the pane of a need or a session', () => require('./commands/sessions')],
    read: ['Mark finished turns as read', () => require('./commands/steering')],
    resume: ['Start a crashed session again, in a new tmux window', () => require('./commands/steering')],
    dismiss: ["Clear a session's mark until its next event", () => require('./commands/sessions')],
    workspace: ['Record that a host or a tmux session was stopped on purpose', () => require('./commands/sessions')],
  },
  'For the agent:': {
    add: ['Ask the person something, with evidence', () => require('./commands/add')],
    amend: ['Revise your open ask', () => require('./commands/amend')],
    wait: ['Wait for the outcome of a need', () => require('./commands/wait')],
    apply: ["Apply a need's diff, once the ruling has chosen it", () => require('./commands/follow-up')],
    revert: ["Take a need's applied diff out of the files", () => require('./commands/follow-up')],
    ack: ['Acknowledge a ruling', () => require('./commands/follow-up')],
    withdraw: ['Close an open need', () => require('./commands/follow-up')],
    restamp: ['Write your present pane and session on a need', () => require('./commands/follow-up')],
    report: ['Tell your state, where you have no hooks', () => require('./commands/sessions')],
    mcp: ['Serve these operations as MCP tools on stdio', () => require('./commands/other-faces')],
    hook: ['Take one event from a coding client', () => require('./commands/other-faces')],
  },
  'For both:': {
    comment: ['Ask back on an open need, or reply to that', () => require('./commands/follow-up')],
    board: ['Read and write the lines that should not stop a turn', () => require('./commands/board')],
    substates: ['Split "needs you" into columns of your own', () => require('./commands/substates')],
    events: ["Print this host's log of events", () => require('./commands/upkeep')],
  },
  'Set-up:': {
    setup: ['Install into your coding clients, the service and tmux', () => require('./commands/setup')],
    doctor: ['Check the whole set-up, and say how to mend each thing', () => require('./commands/setup')],
    peer: ['Link another machine, over ssh, git or a folder', () => require('./commands/peers')],
    trust: ["List the hosts' keys, or take answers from another host", () => require('./commands/peers')],
    skill: ['Print the page that teaches an agent to ask', () => require('./commands/setup')],
  },
  'Upkeep:': {
    tick: ['Do the upkeep that the service runs each minute', () => require('./commands/tick')],
    'turn-check': ["Classify an agent's last message", () => require('./commands/turn-check')],
    sync: ['Reconcile this store with its peers, once', () => require('./commands/sync')],
    link: ['Keep every peer in step, live and both ways', () => require('./commands/peers')],
    'serve-peer': ['Serve this store on stdio, to a peer that came by ssh', () => require('./commands/peers')],
    conflicts: ['Show the versions that lost to a concurrent change', () => require('./commands/sync')],
    defaults: ['Take the default of each need that is past its deadline', () => require('./commands/upkeep')],
    check: ['Check every record against its schema and rules', () => require('./commands/setup')],
    config: ['Show the settings in force, and where each came from', () => require('./commands/setup')],
    completion: ['Print the completion script for a shell', () => require('./commands/completion')],
    demo: ['Run the whole flow in a scratch store', () => require('./commands/setup')],
  },
  [HIDDEN]: {
    complete: ['List what may come next on a command line', () => require('./commands/completion')],
    job: ['Do work that another command has handed off', () => require('./commands/upkeep')],
  },
};

/** Other names that a command answers to. */
const ALIASES: Record<string, string[]> = { history: ['log'] };

/** `needs` alone: the inbox for a person at a terminal, and the status for anything else. */
function runBare(cli: Cli): Promise<void> | void {
  if (cli.json || process.env.TERM === 'dumb' || !isTerminal(STDIN) || !isTerminal(STDOUT)) {
    return (require('./commands/status') as typeof import('./commands/status')).printStatus(cli);
  }
  return (require('../tui/run') as typeof import('../tui/run')).runInbox(cli.contextOptions());
}

function defineName(command: string): string {
  return `define-${command}`.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Defines in full only the commands that `typed` needs. With none typed, each is only named, for the help's list. */
function defineCommands(program: Command, cli: Cli, typed: string | undefined): void {
  const needsAll = typed === undefined || typed === 'help' || typed === 'complete';
  const listed: string[] = [];
  for (const [heading, group] of Object.entries(COMMANDS)) {
    const hidden = heading === HIDDEN;
    for (const [name, [summary, load]] of Object.entries(group)) {
      const aliases = ALIASES[name] ?? [];
      if (!hidden) listed.push(name);
      if (!needsAll && name !== typed && !aliases.includes(typed)) continue;
      const command = program.command(name, { hidden }).aliases(aliases).description(summary).helpGroup(heading);
      if (typed !== undefined) (load()[defineName(name)] as Define)(command, cli);
    }
  }
  if (typed === undefined) program.helpCommand(true).action(() => runBare(cli));
  else if (program.commands.length === 0)
    throw unknownCommand(typed, 'needs', [...listed, ...Object.values(ALIASES).flat()]);
}

export function main(argv: string[]): Promise<void> {
  return runProgram(argv, defineCommands);
}
