// The entry of cli.js: the terminal inbox, all help, and each command that has no bundle of its own.
import type { Command } from 'commander';
import { isTerminal, STDIN, STDOUT } from '../../app/io/streams';
import type { Cli } from './cli';
import { type Define, unknownCommand } from './define';
import { runProgram } from './program';

type Entry = [summary: string, load: () => Define];

/** The heading of commands that only the program itself runs. Help leaves them out, and any release may change them. */
const HIDDEN = 'hidden';

/** Every command, by the heading that `needs --help` shows it under. A module is evaluated only when it is run. */
const COMMANDS: Record<string, Record<string, Entry>> = {
  'Every day (or just `needs`, for the inbox):': {
    status: ['Does anything need me?', () => require('./commands/status').defineStatus],
    list: ['List the open needs, the most pressing first', () => require('./commands/list').defineList],
    show: ['Show all of a need, a dialog or a session', () => require('./commands/show').defineShow],
    rule: ['Rule on a need', () => require('./commands/rule').defineRule],
    answer: ["Answer a client's permission dialog, form or plan", () => require('./commands/answer').defineAnswer],
    reply: ['Say something to a session, as your own message', () => require('./commands/sessions').defineReply],
    history: [
      'List what was ruled, defaulted, answered and replied',
      () => require('./commands/history').defineHistory,
    ],
  },
  'Now and then:': {
    away: ['Say that you are away from the panes', () => require('./commands/postponing').defineAway],
    hold: ['Keep a need open, undo a ruling, or release the hold', () => require('./commands/postponing').defineHold],
    snooze: ['Put off a need or a waiting session', () => require('./commands/postponing').defineSnooze],
    serve: ['Serve the web page, to rule from a phone', () => require('./commands/other-faces').defineServe],
    jump: ['Go to the pane of a need or a session', () => require('./commands/sessions').defineJump],
    dismiss: ["Clear a session's mark until its next event", () => require('./commands/sessions').defineDismiss],
    workspace: [
      'Record that a host or a tmux session was stopped on purpose',
      () => require('./commands/sessions').defineWorkspace,
    ],
  },
  'For the agent:': {
    add: ['Ask the person something, with evidence', () => require('./commands/add').defineAdd],
    amend: ['Revise your open ask', () => require('./commands/amend').defineAmend],
    wait: ['Wait for the outcome of a need', () => require('./commands/wait').defineWait],
    apply: ["Apply a need's diff, once the ruling has chosen it", () => require('./commands/asker').defineApply],
    revert: ["Take a need's applied diff out of the files", () => require('./commands/asker').defineRevert],
    ack: ['Acknowledge a ruling', () => require('./commands/asker').defineAck],
    withdraw: ['Close an open need', () => require('./commands/asker').defineWithdraw],
    restamp: ['Write your present pane and session on a need', () => require('./commands/asker').defineRestamp],
    report: ['Tell your state, where you have no hooks', () => require('./commands/sessions').defineReport],
    mcp: ['Serve these operations as MCP tools on stdio', () => require('./commands/other-faces').defineMcp],
    hook: ['Take one event from a coding client', () => require('./commands/other-faces').defineHook],
  },
  'For both:': {
    comment: ['Ask back on an open need, or reply to that', () => require('./commands/asker').defineComment],
    board: ['Read and write the lines that should not stop a turn', () => require('./commands/board').defineBoard],
    substates: ['Split "needs you" into columns of your own', () => require('./commands/substates').defineSubstates],
    events: ["Print this host's log of events", () => require('./commands/upkeep').defineEvents],
  },
  'Set-up:': {
    setup: ['Install into your coding clients, the service and tmux', () => require('./commands/setup').defineSetup],
    doctor: ['Check the whole set-up, and say how to mend each thing', () => require('./commands/doctor').defineDoctor],
    peer: ['Link another machine, over ssh, git or a folder', () => require('./commands/peers').definePeer],
    trust: ["List the hosts' keys, or take answers from another host", () => require('./commands/peers').defineTrust],
    skill: ['Print the page that teaches an agent to ask', () => require('./commands/setup').defineSkill],
  },
  'Upkeep:': {
    tick: ['Do the upkeep that the service runs each minute', () => require('./commands/tick').defineTick],
    'turn-check': ["Classify an agent's last message", () => require('./commands/turn-check').defineTurnCheck],
    sync: ['Reconcile this store with its peers, once', () => require('./commands/sync').defineSync],
    link: ['Keep every peer in step, live and both ways', () => require('./commands/peers').defineLink],
    'serve-peer': [
      'Serve this store on stdio, to a peer that came by ssh',
      () => require('./commands/peers').defineServePeer,
    ],
    conflicts: ['Show the versions that lost to a concurrent change', () => require('./commands/sync').defineConflicts],
    defaults: [
      'Take the default of each need that is past its deadline',
      () => require('./commands/upkeep').defineDefaults,
    ],
    check: ['Check every record against its schema and rules', () => require('./commands/doctor').defineCheck],
    config: ['Show the settings in force, and where each came from', () => require('./commands/doctor').defineConfig],
    completion: ['Print the completion script for a shell', () => require('./commands/completion').defineCompletion],
    demo: ['Run the whole flow in a scratch store', () => require('./commands/demo').defineDemo],
  },
  [HIDDEN]: {
    complete: ['List what may come next on a command line', () => require('./commands/completion').defineComplete],
    job: ['Do work that another command has handed off', () => require('./commands/upkeep').defineJob],
  },
};

/** Other names that a command answers to. */
const ALIASES: Record<string, string[]> = { history: ['log'] };

/** `needs` alone: the inbox for a person at a terminal, and the status for anything else. */
function runBare(cli: Cli): Promise<void> | void {
  if (cli.json || cli.env.TERM === 'dumb' || !isTerminal(STDIN) || !isTerminal(STDOUT)) {
    return (require('./commands/status') as typeof import('./commands/status')).printStatus(cli);
  }
  return (require('../tui/run') as typeof import('../tui/run')).runInbox(cli.contextOptions());
}

/**
 * Defines in full only the commands that `typed` needs. With none typed, each is only named, for the list in the
 * help.
 */
function defineCommands(program: Command, cli: Cli, typed: string | undefined): void {
  const all = Object.entries(COMMANDS).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, [summary, load]]) => ({
      heading,
      name,
      summary,
      load,
      aliases: ALIASES[name] ?? [],
    })),
  );
  const needsAll = typed === undefined || typed === 'help' || typed === 'complete';
  const wanted = needsAll ? all : all.filter(({ name, aliases }) => name === typed || aliases.includes(typed));
  if (typed !== undefined && wanted.length === 0) {
    const listed = all.filter(({ heading }) => heading !== HIDDEN);
    throw unknownCommand(typed, 'needs', [...listed.map(({ name }) => name), ...Object.values(ALIASES).flat()]);
  }
  for (const { heading, name, summary, load, aliases } of wanted) {
    const command = program
      .command(name, { hidden: heading === HIDDEN })
      .aliases(aliases)
      .description(summary)
      .helpGroup(heading);
    if (typed !== undefined) load()(command, cli);
  }
  if (typed === undefined) program.helpCommand(true).action(() => runBare(cli));
}

export function main(argv: string[]): Promise<void> {
  return runProgram(argv, defineCommands);
}
