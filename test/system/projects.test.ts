import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addNeed } from '../../src/app/needs/add';
import { openContext } from '../../src/app/startup/open-context';
import { agentIn } from '../faces/hook/agent';
import { anAsk, sandbox } from '../support/sandbox';
import { glance, inbox } from './inbox-pane';

const PROJECTS = ['shop', 'billing', 'search', 'mobile-app', 'docs', 'payments-gateway', 'importer'];
const HOSTS = ['desk', 'laptop', 'gpu-box'];

/** 41 asks, of which the last is about to take its default. */
function backlog(box) {
  for (const name of PROJECTS) box.write(join(box.home, name, '.git/HEAD'), 'ref: refs/heads/main\n');
  for (let at = 0; at < 41; at++) {
    const cwd = join(box.home, PROJECTS[at % 7]);
    const env = { ...box.env, NEEDS_HOST: HOSTS[at % 3], NEEDS_SESSION: `s${at}` };
    const ask =
      at < 40
        ? { title: `Ask ${at}: page the orders by cursor?` }
        : { title: 'Ask soon: sort by name?', default: 'y', decideBy: '10m' };
    addNeed(openContext({ env, cwd }), anAsk(ask));
  }
  // An ask of a host that would not take our word has a warning, which takes room.
  box.configure({ trustStore: true });
  for (const NEEDS_HOST of HOSTS) box.ok(['tick'], { env: { NEEDS_HOST } });
}

const asksOn = (screen) => screen.match(/^[ >] \S.* Ask \w+:/gm).length;

test('a backlog gets the room, and P groups and filters it by project', async () => {
  const box = sandbox();
  backlog(box);
  const pane = await inbox(box);
  const screen = await pane.see(/^> \S+ left +payments-gateway laptop .*Ask soon/m);
  expect(asksOn(screen), screen).toBeGreaterThanOrEqual(12);
  expect(screen).toMatch(/\[y\].*\n\[n\]/);
  pane.keys('P');
  await pane.see('payments-gateway (6)');
  await glance();
  pane.keys('P');
  expect(asksOn(await pane.see('Needs you (6 of 41)'))).toBe(6);
  await pane.see('41 things need you');
  pane.keys('Escape');
  await pane.see('Needs you (41)');
});

test('needs and sessions name their repository in any worktree, and their branch', () => {
  const box = sandbox();
  box.git('init', '-b', 'main');
  box.git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'Start');
  const cwd = join(box.home, 'elsewhere');
  box.git('worktree', 'add', '-b', 'fix/pool', cwd);
  const { project, branch } = box.add();
  expect(branch).toBe('main');
  expect(box.add({ title: 'Another?' }, { cwd })).toMatchObject({ project, branch: 'fix/pool' });
  const agent = agentIn(box);
  agent.send({ hook_event_name: 'SessionStart', cwd });
  expect(agent.row()).toMatchObject({ project, branch: 'fix/pool' });
  box.git('-C', cwd, 'checkout', '--detach');
  agent.send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go on', cwd });
  expect(agent.row()).toMatchObject({ project, branch: null });
});

test('a view of one project never says all clear, and a sub-state can claim a project', () => {
  const box = sandbox();
  box.ok(['substates', 'set', '--preset']);
  expect(box.run(['status', '--project', 'shop']).stdout).not.toMatch(/all clear/i);
  backlog(box);
  expect(box.json(['list', '--project', 'SHOP']).needs).toHaveLength(6);
  expect(box.json(['status', '--project', 'shpo'])).toMatchObject({ needsYou: 0, allClear: false });
  expect(box.run(['status', '--project', 'shpo']).stdout).toMatch(/No asks in shpo; 41 in other projects.*\n.*shop/);
  box.ok(['substates', 'add', 'Money', '--description', 'Ours', '--projects', 'Shop, billing']);
  box.ok(['substates', 'edit', 'money', '--name', 'Cash']);
  expect(box.json(['status']).columns.map(({ count }) => count)).toEqual([29, 0, 12]);
  box.ok(['substates', 'edit', 'money', '--projects', '']);
  expect(box.json(['status']).columns.map(({ count }) => count)).toEqual([41, 0, 0]);
});
