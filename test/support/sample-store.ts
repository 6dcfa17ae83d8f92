import { spawnSync } from 'node:child_process';

const options = (...rows) => rows.map(([key, label, consequence]) => ({ key, label, consequence }));

const POOL = `import { createPool } from './driver';

export const pool = createPool({
  url: process.env.DATABASE_URL,
  size: 10,
  idleSeconds: 30,
});
`;

function fileAsks(box) {
  box.write('src/db.ts', POOL);
  const asks = {
    pool: {
      kind: 'edit',
      title: 'Raise the pool size to 20?',
      why: 'Checkout times out at peak, with all ten connections busy. The database allows 100.',
      options: options(
        ['y', 'Raise it', 'Twice the connections on the database'],
        ['n', 'Leave it', 'Time-outs go on'],
      ),
      evidence: { files: [{ path: 'src/db.ts', old: 'size: 10,', new: 'size: 20,\n  queueTimeoutMs: 2000,' }] },
    },
    runner: {
      kind: 'spend',
      title: 'Rent a larger CI runner?',
      why: 'The test suite now takes 40 minutes on the small one.',
      options: options(['y', 'Rent it', 'About 12 minutes a run'], ['n', 'Keep the small one', 'Slow runs go on']),
      evidence: { note: '60 USD a month at the present number of runs.' },
    },
    login: {
      ...{ kind: 'credential', title: 'Log in to the registry', why: 'The release image cannot be pushed.' },
      ...{ options: [], recommendation: '', evidence: { note: 'Run `docker login` in any shell on desk.' } },
    },
    paging: {
      title: 'Page the orders by cursor?',
      why: 'The list is too long for one reply.',
      options: options(
        ['y', 'By cursor', 'Steady speed, but no jump to page 40'],
        ['n', 'By offset', 'Late pages are slow'],
      ),
      ...{ default: 'y', decideBy: '2h' },
    },
  };
  return Object.fromEntries(
    Object.entries(asks).map(([name, ask]) => [name, box.add(ask, { session: `asker-${name}` }).id]),
  );
}

/** A store with something of everything, made by the real commands. This process stands in for the live agents. */
export function sampleStore(box) {
  const ids = fileAsks(box);
  const gone = spawnSync(process.execPath, ['-e', '0']).pid;
  const hook = (
    session_id,
    hook_event_name,
    more = {},
    { pid = process.pid, host = 'desk', which = 'claude' } = {},
  ) => {
    const input = JSON.stringify({ session_id, hook_event_name, cwd: `/home/dev/${session_id}`, ...more });
    box.ok(['hook', which], { input, env: { CLAUDE_PID: String(pid), NEEDS_HOST: host } });
  };
  hook('billing', 'PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'npm publish --access public' } });
  hook('search', 'UserPromptSubmit', { prompt: 'Index the catalogue' });
  hook('mobile', 'Stop', {
    last_assistant_message: 'The build has started.',
    background_tasks: [{ command: 'make release' }],
  });
  hook('docs', 'Stop', { last_assistant_message: 'Done. The guide covers refunds now.' });
  hook('importer', 'UserPromptSubmit', { prompt: 'Import them' }, { pid: gone });
  hook('nightly', 'PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'make' } }, { host: 'laptop' });
  box.ok(['workspace', 'mark', 'laptop', 'stopped']);
  const rate_limits = { five_hour: { used_percentage: 62, resets_at: Math.round(Date.now() / 1000) + 7800 } };
  hook(
    'search',
    undefined,
    { rate_limits, cost: { total_cost_usd: 1.84 }, context_window: { used_percentage: 41 } },
    { which: 'statusline' },
  );
  box.ok(['board', 'put', 'todo', 'Update the changelog\nTag the release', '--about', 'What to do next']);
  box.ok(['board', 'put', 'progress', '3 of 8 services migrated', '--whose', 'flow', '--as', 'flow']);
  return ids;
}
