import { expect, onTestFinished, test } from 'vitest';
import { CLIENTS } from '../../src/clients/all';
import { jobsEnded, standIn } from '../faces/hook/agent';
import { sandbox } from '../support/sandbox';

test.each(CLIENTS.map((client) => [client.name, client]))(
  'the same story, in the events of %s',
  async (name, client) => {
    const { default: story } = await import(`./stories/${name}.ts`);
    const box = sandbox();
    onTestFinished(() => jobsEnded(box));
    const session = { box, id: 's1', pid: standIn().pid };
    const step = (what, text) =>
      story[what](session, text)
        .map(({ args = [], ...payload }) => {
          const options = { input: JSON.stringify(payload), env: story.env?.(session) };
          return box.ok(['hook', name, ...args], options).stdout;
        })
        .join('');
    const row = () => box.json(['status']).sessions[0];

    step('prompt');
    expect(row()).toMatchObject({ id: 's1', agent: name, agentState: 'running' });

    step('dialog', 'npm publish');
    expect(row()).toMatchObject({ mark: 'needs-you', dialogs: [{ type: 'permission' }] });
    expect(row().message).toContain('npm publish');
    step('ran', 'npm publish');
    step('form', 'Which colour?');
    expect(row()).toMatchObject({ mark: 'needs-you', dialogs: [{ type: 'form' }] });
    expect(row().message).toContain('Which colour?');
    step('formAnswered', 'Which colour?');
    expect(row()).toMatchObject({ agentState: 'running', dialogs: [] });

    const { id } = box.add();
    box.ok(['comment', id, 'Why not files?']);
    expect(step('ran', 'ls')).toContain('Why not files?');

    step('stop', 'I have filed a need. Which store do you want?');
    expect(row()).toMatchObject({ mark: 'needs-you', wait: { type: 'turn' } });
    const canStartTurn = Boolean(client.wake ?? client.wakeHook);
    const { notWoken = '' } = box.json(['rule', id, 'y', '--note', 'Keep it small.']);
    expect(notWoken.includes('needs jump')).toBe(!canStartTurn);
    expect(box.ok(['status']).stdout).toContain(canStartTurn ? 'needs reply s1' : 'needs jump s1');
    if (!canStartTurn) expect(box.run(['reply', 's1', 'Go on']).stderr).toContain('needs jump s1');
    const told = step('prompt') + step('ran', 'ls') + step('ran', 'pwd');
    expect(told.split('Keep it small.')).toHaveLength(2);

    step('stop', 'The store is in place, and the tests pass.');
    expect(row()).toMatchObject({ wait: null });
    step('end');
    expect(box.json(['status'])).toMatchObject({ needsYou: 0, undelivered: [] });
  },
);
