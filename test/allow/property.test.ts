import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkedRule, coverageOf } from '../../src/domain/allow/coverage';
import { filesIn, sandbox, which } from '../support/sandbox';

const RULES = ['npm test', 'git commit', 'make'].map(checkedRule);
const mostly = (usual, rare) =>
  fc.oneof({ weight: 7, arbitrary: fc.constantFrom(...usual) }, { weight: 1, arbitrary: fc.constantFrom(...rare) });

const head = mostly(
  ['npm test', 'make', 'git commit -m', '"npm" te\\st', "'make'", 'cd sub && make', 'cd sub; make'],
  [
    'npm publish',
    'evil',
    './make',
    'A=$(evil) make',
    'PATH=. make',
    'cd .. && make',
    'cd /; make',
    'make() { evil; }; make',
  ],
);
const hereText = (delimiter, body) => `"$(cat <<${delimiter}\n${body}\nEOF\n)"`;
const word = mostly(
  [
    '-x',
    'a.ts',
    "'$(evil)'",
    '"a; evil"',
    '\\;evil',
    '"\\$(evil)"',
    "'a\nevil'",
    '\\\n',
    'a#b',
    hereText("'EOF'", '`evil` (a)'),
  ],
  [
    ...[
      '$(evil)',
      '`evil`',
      '"$(evil)"',
      '"`evil`"',
      '<(evil)',
      '"\\\\$(evil)"',
      '$((a[$(evil)]))',
      '$\\\n(evil)',
      '*',
    ],
    ...[
      "\\'$(evil)\\'",
      '"$\\\n(evil)"',
      "$'\\''$(evil)",
      '# \\\nevil',
      "#'\nevil #'",
      "'",
      '"',
      '\\',
      ')',
      '$',
      '\nevil',
    ],
    ...[hereText('EOF', '$(evil)'), hereText("'EOF'", 'EOF\nevil'), hereText("'EOF'", 'EOF)"; evil; "')],
  ],
);
const tail = mostly(
  ['', '', '2>&1', '>/dev/null', '| tail -3', '2>&1 | grep a | head -n 1'],
  [
    '> made',
    '>&made',
    '&> made',
    '< secret',
    '| tail secret',
    '| grep a secret',
    '| evil',
    '<<E\n$(evil)\nE\n',
    '& evil',
  ],
);
const simple = fc.tuple(head, fc.array(word, { maxLength: 3 }), tail).map((parts) => parts.flat().join(' '));
const part = fc.tuple(simple, mostly(['@'], ['(@)', '{ @; }', '! @', 'time @', '$(@)', 'eval @']));
const script = fc
  .array(fc.tuple(part, fc.constantFrom(' && ', ' || ', '; ', '\n', ' | ')), { minLength: 1, maxLength: 3 })
  .map((parts) =>
    parts
      .flatMap(([[text, around], joint]) => [around.replace('@', () => text), joint])
      .slice(0, -1)
      .join(''),
  );

test('under bash, a command that the rules allow runs nothing that they do not cover', () => {
  const box = sandbox();
  const [bin, log] = [join(box.home, 'stand-ins'), join(box.home, 'log')];
  const standIn = `#!/bin/sh\nprintf '%s\\n' "$PWD|\${0##*/} $1|$(case "$*" in *secret*) echo read;; esac)" >> '${log}'\n`;
  for (const name of ['npm', 'git', 'make', 'evil', 'tail', 'head', 'grep'])
    fs.chmodSync(box.write(join(bin, name), `${standIn}[ "\${0##*/}" != git ]\n`), 0o755);
  fs.symlinkSync(which('cat'), join(bin, 'cat'));
  fs.chmodSync(box.write('make', '#!/bin/sh\nevil\n'), 0o755);
  for (const name of ['secret', 'sub/sub/a.ts']) box.write(name, 'text');
  const before = filesIn(box.project);
  const asked = {
    type: 'permission',
    tool: 'Bash',
    rulesApply: 'command',
    cwd: box.project,
    checkout: { root: box.project },
  };
  const host = {
    isInProject: (path) => `${resolve(path)}/`.startsWith(`${box.project}/`),
    mayHaveBash3: process.platform === 'darwin',
  };
  const uncoveredIn = (command) => {
    fs.writeFileSync(log, '');
    spawnSync(which('bash'), ['-c', command], { cwd: box.project, env: { PATH: bin, HOME: box.home }, input: '' });
    const ran = fs.readFileSync(log, 'utf8').match(/^\/.*\|.*/gm) ?? [];
    const isCovered = (line) =>
      line.startsWith(box.project) &&
      /\|(npm test\||git commit\||make |tail |head |grep )/.test(line) &&
      !line.endsWith('|read');
    return ran.filter((line) => !isCovered(line));
  };
  // The stand-ins do notice.
  for (const command of ['make $(evil)', 'cd .. && make', 'make | tail secret'])
    expect(uncoveredIn(command)).toHaveLength(1);

  const commands = fc.sample(script, { seed: 20_270_104, numRuns: 2500 });
  const allowed = commands.filter((command) => coverageOf({ ...asked, command }, RULES, host).used);
  expect(allowed.length).toBeGreaterThan(400);
  expect(allowed.length).toBeLessThan(commands.length / 2);
  for (const command of allowed) expect(uncoveredIn(command), command).toEqual([]);
  expect(filesIn(box.project)).toEqual(before);
});
