// Uses each command that 1.1 added, on two hosts. The store that this leaves is the one pinned in ../1.1.0/store.
import { mkdirSync } from 'node:fs';
import { bash, request, session } from '../../dialogs/waiting';
import { agentIn } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { sandbox } from '../../support/sandbox';

export const PICTURE = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const ASKER = { session: 's1' };

export function twoFileEdit(box, name) {
  const files = ['a', 'b'].map((each) => {
    box.write(`${name}-${each}.ts`, 'const size = 10;\n');
    return { path: `${name}-${each}.ts`, old: '10', new: '20' };
  });
  return box.add({ kind: 'edit', title: `Raise both ${name} sizes?`, evidence: { files } });
}

function talkBack(box, run) {
  box.write('graph.png', PICTURE);
  const asked = box.add({
    title: 'Limit pages to 500?',
    key: 'pages',
    attach: ['graph.png'],
    links: ['https://example.com/'],
  });
  run(['comment', asked.id, 'Why not 100?']);
  run(['wait', asked.id, '--comments'], { ...ASKER, mayFail: true });
  run(['comment', asked.id, 'The export needs more.'], ASKER);
  run(['amend', asked.id, '--title', 'Limit pages to 200?'], ASKER);
  run(['show', asked.id]);

  const later = box.add({ title: 'Sort by name?', default: 'y', decideBy: '1h' });
  run(['hold', later.id]);
  run(['hold', later.id, '--release']);
  run(['snooze', later.id, '--until', '2h']);

  const edit = twoFileEdit(box, 'pool');
  run(['rule', edit.id, 'y', '--only', 'pool-a.ts']);
  run(['apply', edit.id], ASKER);
  const reverted = twoFileEdit(box, 'cache');
  run(['rule', '--recommended', reverted.id], {}, 'rule --recommended');
  run(['apply', reverted.id], ASKER);
  run(['revert', reverted.id], ASKER);

  box.makeDue(box.add({ title: 'Page by cursor?', default: 'y', decideBy: '1h' }).id);
  box.ok(['defaults']);
}

async function answerFromAfar({ box, ask }, run) {
  const laptop = sandbox({ host: 'laptop' });
  mkdirSync(laptop.store);
  laptop.ok(['tick']);
  run(['peer', 'add', laptop.store], {}, 'peer add');
  run(['trust', 'laptop', '--fingerprint', laptop.json(['trust']).fingerprint]);
  const remote = await ask(bash('npm publish'));
  box.ok(['sync']);
  laptop.ok(['answer', remote.id, 'deny', '--note', 'Not today.']);
  box.ok(['sync']);
  await remote.hook.done;
  run(['peer', 'list'], {}, 'peer list');
  run(['peer', 'remove', laptop.store], {}, 'peer remove');
}

async function answerHere({ ask }, run) {
  const dialogs = [
    [bash('make'), ['allow']],
    [request('AskUserQuestion', e.form().tool_input), ['--pick', 'Redis']],
    [request('ExitPlanMode', { plan: '# Rename the module' }), ['allow']],
  ];
  for (const [event, answer] of dialogs) {
    const { id, hook } = await ask(event);
    run(['status']);
    run(['show', id], {}, 'show DIALOG');
    run(['answer', id, ...answer]);
    await hook.done;
  }
}

/** `onJson` gets each command's name and what it printed. */
export async function tellStory(onJson) {
  const desk = session();
  const { box } = desk;
  const run = (args, { mayFail, ...options } = {}, name = args[0]) =>
    onJson(name, (mayFail ? box.run([...args, '--json'], options) : box.ok([...args, '--json'], options)).json);
  talkBack(box, run);
  await answerFromAfar(desk, run);
  await answerHere(desk, run);
  agentIn(box, 's2').send(e.prompt(), e.stop(e.ASK));
  run(['show', 's2'], {}, 'show SESSION');
  run(['snooze', 's2', '--until', '2h'], {}, 'snooze SESSION');
  run(['reply', 's1', 'Add a test too.']);
  run(['away', 'on']);
  run(['status']);
  run(['history']);
  run(['setup', '--print'], {}, 'setup');
  return desk;
}
