import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { planModes } from '../../src/clients/claude/modes';
import { sandbox } from '../support/sandbox';

const BYPASS = 'bypassPermissions';
const SKIP = '--dangerously-skip-permissions';
const settings = (permissions) => JSON.stringify({ permissions });

test.each([
  [[], {}, 'claude-opus-5-6', ['auto']],
  [[SKIP], {}, 'claude-sonnet-4-6', ['auto', BYPASS]],
  [['--allow-dangerously-skip-permissions'], {}, 'claude-haiku-4-5', [BYPASS]],
  [[`--permission-mode=${BYPASS}`], { disableAutoMode: 'disable' }, '', [BYPASS]],
  [[], { defaultMode: BYPASS }, 'claude-sonnet-4-5-20250929', [BYPASS]],
  [['--permission-mode', 'plan'], { defaultMode: BYPASS }, '', ['auto']],
  [[SKIP], { disableBypassPermissionsMode: 'disable' }, '', ['auto']],
  [[SKIP, '--settings', settings({ disableBypassPermissionsMode: 'disable' })], {}, '', ['auto']],
])(
  'started with %j, the settings %j and the model %j, a plan also offers %j',
  async (flags, permissions, model, wider) => {
    const box = sandbox();
    box.write(join(box.home, '.claude/settings.json'), settings(permissions));
    // Claude Code ignores this.
    box.write(join(box.project, '.claude/settings.json'), settings({ defaultMode: BYPASS }));
    const client = spawn('/bin/sh', ['-c', 'echo; read line', ...flags]);
    onTestFinished(() => client.kill());
    await once(client.stdout, 'data');
    const env = { ...box.env, CLAUDE_PID: String(client.pid) };
    expect(planModes({ cwd: box.project, model }, env)).toEqual(['default', 'acceptEdits', ...wider]);
  },
);
