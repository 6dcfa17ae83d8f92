import { onTestFinished } from 'vitest';
import { agentIn, jobsEnded } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { laptopFor } from '../support/laptop';
import { sandbox } from '../support/sandbox';

export const TASK = 'Move the orders to the new schema';

/** A session of Claude Code, in a turn. */
export function working(box = sandbox(), id = 's1', options = {}) {
  onTestFinished(() => jobsEnded(box));
  const agent = agentIn(box, id, options);
  agent.send(e.start(), e.prompt(TASK));
  return { box, agent };
}

/** The session runs on desk, and the person is at the laptop. `sync` also publishes the session's health. */
export function apart(desk = sandbox(), { trusted = true } = {}) {
  const { agent } = working(desk);
  const { laptop, sync: merge } = laptopFor(desk, trusted);
  const sync = (options) => {
    merge();
    desk.ok(['tick'], options);
    merge();
  };
  sync();
  return { desk, laptop, agent, sync };
}

/** A sandbox whose project is a repository with one commit. */
export function checkout(options) {
  const box = sandbox(options);
  box.git('init', '-q');
  box.write('db.ts', 'size = 10\n');
  box.write('.gitignore', 'build/\n');
  box.git('add', '-A');
  box.git('commit', '-qm', 'Start');
  return box;
}

/** Writes a transcript as Claude Code does, and gives the event of its last call. */
export function afterSaying(box, said, command) {
  const entry = (type, content) => JSON.stringify({ type, message: { role: type, content } });
  const lines = [
    entry('user', TASK),
    entry('assistant', [{ type: 'text', text: said }]),
    entry('assistant', [{ type: 'tool_use', id: 't1', name: 'Bash', input: { command } }]),
  ];
  return {
    ...e.permission(e.bash(command)),
    transcript_path: box.write(`${box.home}/t.jsonl`, `${lines.join('\n')}\n`),
  };
}
