import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellWord } from '../../src/domain/text/shell-words';
import { bash, dialogsIn, session } from '../dialogs/waiting';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { sandbox, until } from '../support/sandbox';
import { type AdmitOptions, type SshdOptions, sshd } from '../support/sshd';
import { tmuxIn } from '../support/tmux';

async function pair(options?: SshdOptions, admission?: AdmitOptions) {
  const [laptop, gpu1] = [sandbox({ host: 'laptop' }), sandbox({ host: 'gpu1' })];
  const server = (await sshd(gpu1, options)).admit(laptop, admission);
  return { laptop, gpu1, server };
}

const trustedBy = (box) => box.json(['trust']).hosts.flatMap(({ host, trusted }) => (trusted ? host : []));
const idsIn = (box) => box.json(['list']).needs.map(({ id }) => id);
const peersOf = (box) => box.json(['peer', 'list']).peers;
const checkOf = (box) => box.run(['doctor', '--json']).json.checks.find(({ name }) => name === 'peers').status;

test('one command syncs, and the far host trusts this one; the reverse needs --trust-back', async () => {
  const { laptop, gpu1, server } = await pair();
  const { id } = gpu1.add();
  expect(laptop.ok(['peer', 'add', 'gpu1']).stdout).toContain('gpu1 now trusts this host');
  expect([idsIn(laptop), trustedBy(gpu1), trustedBy(laptop)]).toEqual([[id], ['laptop'], []]);
  expect(laptop.json(['peer', 'add', 'gpu1', '--trust-back'])).toMatchObject({ target: 'ssh://gpu1', added: false });
  expect([trustedBy(laptop), checkOf(laptop)]).toEqual([['gpu1'], 'warning']);

  await server.stop();
  expect(laptop.run(['sync', 'gpu1']).status).toBe(1);
  expect(peersOf(laptop)).toMatchObject([{ failing: true, lastFailure: { cause: expect.stringMatching(/refused/) } }]);
  expect(checkOf(laptop)).toBe('broken');
  expect(laptop.ok(['status']).stdout).toContain('1 thing needs you; 1 peer out of reach.');
  expect(laptop.ok(['peer', 'remove', 'gpu1']).stdout).toContain('gpu1 still trusts this host');
});

test('a path names a folder that exists there, and is never shell text', async () => {
  const { laptop, gpu1 } = await pair();
  const { id } = laptop.add();
  const path = `it's $(touch ran)`;
  expect(laptop.run(['peer', 'add', `gpu1:${path}`]).stderr).toContain('has no folder');
  fs.mkdirSync(join(gpu1.home, path));
  expect(laptop.json(['peer', 'add', `gpu1:${path}`]).trustsThisHost).toBe(true);
  expect(fs.readdirSync(join(gpu1.home, path, 'needs'))).toEqual([`${id}.yaml`]);
  expect(fs.existsSync(join(gpu1.home, 'ran'))).toBe(false);
});

test('it copes with a banner, and with Node and a store that only a login shell knows', async () => {
  const { laptop, gpu1 } = await pair({
    env: { PATH: '/nowhere', NEEDS_DIR: undefined },
    before: `printf 'Welcome!\\n{"motd": 1}\\nno newline'; echo noise >&2`,
  });
  gpu1.write(join(gpu1.home, '.profile'), `export PATH='${gpu1.bin}' NEEDS_DIR='${gpu1.store}'\n`);
  const first = gpu1.add().id;
  expect(laptop.ok(['peer', 'add', 'gpu1']).stdout).toContain('its launcher was written');
  const second = gpu1.add({ title: 'Drop the old table?' }).id;
  laptop.ok(['sync', 'gpu1']);
  expect([idsIn(laptop).sort(), trustedBy(gpu1)]).toEqual([[first, second].sort(), ['laptop']]);
});

const START_UP = {
  tcsh: (store, bin) => ({
    '.cshrc': `echo -n 'NEEDS_DIR=/banner'\nif (! $?prompt) exit\nsetenv NEEDS_DIR ${store}\n`,
    '.login': `setenv PATH ${bin}\n`,
    '.logout': 'echo Bye\n',
  }),
  csh: (store, bin) => ({ '.login': `echo Hello\nsetenv NEEDS_DIR ${store}\nsetenv PATH ${bin}\n` }),
  fish: (store, bin) => ({
    '.config/fish/config.fish': `echo -n Hello\nif status is-interactive\nset -gx NEEDS_DIR ${store}\nset -gx PATH ${bin}\nend\n`,
  }),
  zsh: (store, bin) => ({
    '.zshenv': 'setopt rc_quotes; read -r name; echo "Hello $name" >&2\n',
    '.zshrc': `echo NEEDS_HOST=banner; export NEEDS_DIR=${store} PATH=${bin}\n`,
  }),
};

test.each(Object.keys(START_UP))('under %s it finds the store of a login, and a path stays a word', async (shell) => {
  const odd = `it's "a" \\\\b !x $y *`;
  const [laptop, gpu1] = [sandbox({ host: 'laptop' }), sandbox({ host: 'gpu1', store: odd })];
  (await sshd(gpu1, { shell, env: { PATH: '/nowhere', NEEDS_DIR: undefined } })).admit(laptop);
  for (const [file, text] of Object.entries(START_UP[shell](shellWord(gpu1.store), gpu1.bin)))
    gpu1.write(join(gpu1.home, file), text);
  const { id } = gpu1.add();
  laptop.ok(['peer', 'add', 'gpu1']);
  expect([idsIn(laptop), trustedBy(gpu1)]).toEqual([[id], ['laptop']]);
  fs.mkdirSync(join(gpu1.home, `${odd}2`));
  laptop.ok(['peer', 'add', `gpu1:${odd}2`]);
  laptop.ok(['sync']);
  expect(fs.readdirSync(join(gpu1.home, `${odd}2`, 'needs'))).toEqual([`${id}.yaml`]);
});

test.each([
  ['sh', '.profile', 'echo No way >&2; exit 0'],
  ['tcsh', '.login', 'exec /bin/true'],
  ['zsh', '.zshrc', 'exec /bin/sh'],
])('where a login to %s ends in its %s, nothing is added', async (shell, file, text) => {
  const { laptop, gpu1 } = await pair({ shell });
  gpu1.write(join(gpu1.home, file), `${text}\n`);
  const failed = { status: 1, stderr: expect.stringContaining('did not tell which store') };
  expect(laptop.run(['peer', 'add', 'gpu1'])).toMatchObject(failed);
  expect(peersOf(laptop)).toEqual([]);
});

test('where needs is not found it says what to run there, and --command names it', async () => {
  const { laptop, gpu1 } = await pair({ env: { PATH: '/nowhere', SHELL: '/nowhere' } });
  gpu1.add();
  const wrong = laptop.run(['peer', 'add', 'gpu1', '--command', '/nowhere/needs']);
  expect(wrong).toMatchObject({ status: 1, stderr: expect.stringContaining('needs setup launcher') });
  expect(peersOf(laptop)).toEqual([]);
  laptop.ok(['peer', 'add', 'gpu1', '--command', `${gpu1.bin}/node ${gpu1.needs}`]);
  expect(laptop.json(['sync']).peers).toMatchObject([{ error: null }]);
});

test('a forced command syncs, and grants no trust', async () => {
  const { laptop, gpu1 } = await pair({ forcedCommand: '~/.local/libexec/needs/needs serve-peer' });
  gpu1.ok(['setup', 'launcher']);
  const { id } = gpu1.add();
  expect(laptop.ok(['peer', 'add', 'gpu1', '--trust-back']).stdout).toContain('no trust was granted');
  expect([idsIn(laptop), trustedBy(gpu1), trustedBy(laptop)]).toEqual([[id], [], []]);
});

test('two machines of one name are not linked', async () => {
  const { laptop } = await pair({ env: { NEEDS_HOST: 'laptop' } });
  expect(laptop.run(['peer', 'add', 'gpu1']).stderr).toContain('both go by the name laptop');
  expect(peersOf(laptop)).toEqual([]);
});

test('an unknown host key is refused, but at a terminal ssh may ask about it', async () => {
  const { laptop, gpu1 } = await pair({}, { isKnown: false });
  gpu1.add();
  expect(laptop.run(['peer', 'add', 'gpu1']).stderr).toContain('Host key verification failed');
  expect(peersOf(laptop)).toEqual([]);
  const terminal = tmuxIn(laptop).open('terminal');
  terminal.enter('needs peer add gpu1');
  await terminal.see('continue connecting');
  terminal.enter('yes');
  await terminal.see('now trusts this host');
  expect(terminal.screen()).not.toContain('never prompts');
});

test.each(['sh', 'tcsh', 'fish'])('jump attaches to a pane on a peer of another name, under %s', async (shell) => {
  const { laptop, gpu1 } = await pair({ shell }, { alias: 'big' });
  const { socket, tmux, open } = tmuxIn(gpu1);
  const work = open('shop');
  tmux('new-window', '-t', 'shop:', 'sh');
  agentIn(gpu1, 'asker', { env: { TMUX: `${socket},1,0`, TMUX_PANE: work.id } }).send(e.permission());
  laptop.ok(['peer', 'add', 'big']);
  expect(laptop.json(['jump', 'asker']).jumped).toBe(false);
  tmuxIn(laptop).open('terminal').enter('needs jump asker');
  expect(await until(() => tmux('list-clients', '-F', '#{pane_id}').trim())).toBe(work.id);
});

test("a laptop that is linked to two servers rules one's ask, answers the other's dialog, and carries records between them", async () => {
  const { laptop, gpu1 } = await pair();
  const gpu2 = sandbox({ host: 'gpu2' });
  (await sshd(gpu2)).admit(laptop);
  laptop.ok(['peer', 'add', 'gpu1']);
  laptop.start(['link']);
  laptop.ok(['peer', 'add', 'gpu2']);
  await until(() => peersOf(laptop).every(({ live }) => live));

  const { id } = gpu1.add();
  const waiting = gpu1.start(['wait', id, '--json'], { session: 's1' });
  await until(() => idsIn(gpu2).includes(id));
  laptop.ok(['rule', id, 'n']);
  expect((await waiting.done).json).toMatchObject({ id, status: 'ruled' });

  const dialog = await session({}, gpu2).ask(bash());
  await until(() => dialogsIn(laptop).some((each) => each.id === dialog.id));
  laptop.ok(['answer', dialog.id, 'allow']);
  expect(await dialog.decision()).toEqual({ behavior: 'allow' });
});
