import type { Define } from './define';

type Entry = [summary: string, load: () => { define: Define }];

/** The heading of commands that only the program itself runs. They are no promise to anybody. */
export const HIDDEN = 'hidden';

/** Every command, by the heading that `needs --help` shows it under. A module is evaluated only when it is run. */
export const COMMANDS: Record<string, Record<string, Entry>> = {
  'Every day (or just `needs`, for the inbox):': {
    status: ['Does anything need me?', () => require('./commands/status')],
    list: ['List the open needs, the most pressing first', () => require('./commands/list')],
    show: ['Show all of a need, a dialog or a session', () => require('./commands/show')],
    rule: ['Rule on a need', () => require('./commands/rule')],
    answer: ["Answer a client's permission dialog, form or plan", () => require('./commands/answer')],
    reply: ['Say something to a session, as your own message', () => require('./commands/reply')],
    history: ['List what was ruled, defaulted, answered and replied', () => require('./commands/history')],
  },
  'Now and then:': {
    away: ['Say that you are away from the panes', () => require('./commands/away')],
    hold: ['Keep a need open, undo a ruling, or release the hold', () => require('./commands/hold')],
    snooze: ['Put off a need or a waiting session', () => require('./commands/snooze')],
    serve: ['Serve the web page, to rule from a phone', () => require('./commands/serve')],
    jump: ['Go to the pane of a need or a session', () => require('./commands/jump')],
    dismiss: ["Clear a session's mark until its next event", () => require('./commands/dismiss')],
    workspace: ['Record that a host or a tmux session was stopped on purpose', () => require('./commands/workspace')],
  },
  'For the agent:': {
    add: ['Ask the person something, with evidence', () => require('./commands/add')],
    amend: ['Revise your open ask', () => require('./commands/amend')],
    wait: ['Wait for the outcome of a need', () => require('./commands/wait')],
    apply: ["Apply a need's diff, once the ruling has chosen it", () => require('./commands/apply')],
    revert: ["Take a need's applied diff out of the files", () => require('./commands/revert')],
    ack: ['Acknowledge a ruling', () => require('./commands/ack')],
    withdraw: ['Close an open need', () => require('./commands/withdraw')],
    restamp: ['Write your present pane and session on a need', () => require('./commands/restamp')],
    report: ['Tell your state, where you have no hooks', () => require('./commands/report')],
    mcp: ['Serve these operations as MCP tools on stdio', () => require('./commands/mcp')],
    hook: ['Take one event from a coding client', () => require('./commands/hook')],
  },
  'For both:': {
    comment: ['Ask back on an open need, or reply to that', () => require('./commands/comment')],
    board: ['Read and write the lines that should not stop a turn', () => require('./commands/board')],
    substates: ['Split "needs you" into columns of your own', () => require('./commands/substates')],
    events: ["Print this host's log of events", () => require('./commands/events')],
  },
  'Set-up:': {
    setup: ['Install into your coding clients, the service and tmux', () => require('./commands/setup')],
    doctor: ['Check the whole set-up, and say how to mend each thing', () => require('./commands/doctor')],
    peer: ['Link another machine, over ssh, git or a folder', () => require('./commands/peer')],
    trust: ["List the hosts' keys, or take answers from another host", () => require('./commands/trust')],
    skill: ['Print the page that teaches an agent to ask', () => require('./commands/skill')],
  },
  'Upkeep:': {
    tick: ['Do the upkeep that the service runs each minute', () => require('./commands/tick')],
    'turn-check': ["Classify an agent's last message", () => require('./commands/turn-check')],
    sync: ['Reconcile this store with its peers, once', () => require('./commands/sync')],
    link: ['Keep every peer in step, live and both ways', () => require('./commands/link')],
    'serve-peer': ['Serve this store on stdio, to a peer that came by ssh', () => require('./commands/serve-peer')],
    conflicts: ['Show the versions that lost to a concurrent change', () => require('./commands/conflicts')],
    defaults: ['Take the default of each need that is past its deadline', () => require('./commands/defaults')],
    check: ['Check every record against its schema and rules', () => require('./commands/check')],
    config: ['Show the settings in force, and where each came from', () => require('./commands/config')],
    completion: ['Print the completion script for a shell', () => require('./commands/completion')],
    demo: ['Run the whole flow in a scratch store', () => require('./commands/demo')],
  },
  [HIDDEN]: {
    complete: ['List what may come next on a command line', () => require('./commands/complete')],
    job: ['Do work that another command has handed off', () => require('./commands/job')],
  },
};

/** Other names that a command answers to. */
export const ALIASES: Record<string, string[]> = { history: ['log'] };
