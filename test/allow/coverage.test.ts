import { describe, expect, test } from 'vitest';
import { checkedRule, coverageOf } from '../../src/domain/allow/coverage';
import { ruleText } from '../../src/domain/allow/rule';

const RULES = ['npm test', 'git add', 'git commit', 'git log', 'git push', 'go test', 'make', 'pytest', 'find', 'rm'];
const asking = (command, more) => ({
  ...{ type: 'permission', tool: 'Bash', rulesApply: 'command', cwd: '/w/shop', checkout: { root: '/w/shop' } },
  ...{ command, ...more },
});
const tried = (command, rules = RULES, more = {}) => coverageOf(asking(command, more), rules.map(checkedRule));
const suggested = (command, rules = []) => tried(command, rules).suggestions.map(ruleText);
const commit = (body, delimiter = "'EOF'") => `git commit -m "$(cat <<${delimiter}\n${body}\nEOF\n)"`;

test.each([
  'npm test',
  `"npm" 't'est -- --grep 'a $b' "c|d$"`,
  'npm test 2>&1 | tail -20',
  'npm test 2>/dev/null | grep -E -A 3 "FAIL|✗" | sort -u | head -n 5 | wc -l',
  'cd packages/api && npm test && cd .. && make',
  '(cd /w/shop/web && npm test) 2>&1; git log HEAD~2..HEAD',
  '# The unit tests\nnpm test \\\n  --silent',
  "npm test | grep -e a -e b | grep c -A 3 | grep -iA3 d | grep -a --color -- '--- FAIL' | tail --lines=20",
  'pytest /w/shop/tests/a.py',
  'git commit -m "/health now says -x when --exec is set"',
  `git add -A && ${commit('fix(db): keep `$(size)` (see #12, "pool")\n\nIt\'s fine.')}`,
  commit('Two steps: 1) lock, 2) write'),
  "git commit -F - <<'EOF'\n$(reboot)\nEOF",
])('covered: %s', (command) => expect(tried(command).used).toBeDefined());

describe.each([
  [
    'another program',
    ['npm tests', 'npm', './npm test', 'npm test; id', 'npm test || id', 'npm test\nid', 'npm test | sh', 'id | tail'],
  ],
  [
    'a word that is not literal',
    [
      ...['npm test $(id)', 'npm test `id`', 'npm test "$HOME"', 'npm test $X', 'npm test *', 'npm test {a,b}'],
      ...['npm test ~/x', 'npm test a=~/x', "npm test $'\\n'", 'npm test <(id)', 'npm test $((1))', 'npm test =id'],
    ],
  ],
  [
    'a file that is read or written',
    [
      ...['npm test > out', 'npm test 2>> log', 'npm test < in', 'npm test >& out', 'npm test <<< x', 'npm test 3>&1'],
      ...['npm test | tail -5 .env', 'npm test | tee out', 'npm test | sort -o out', 'npm test | uniq - out'],
      ...['npm test | grep -r key', 'npm test | grep -f .env', 'npm test | grep a .env', 'npm test | grep -e a .env'],
      ...['npm test | sed -n 1wout', 'npm test | jq env', 'npm test | jq . .env', 'tail -5', 'npm test; cat'],
      ...['git log --output=out', 'pytest /tmp/x.py', 'pytest ../other', 'npm test --prefix=/srv', 'make -C/srv'],
    ],
  ],
  [
    'a folder outside the project',
    [
      ...['cd /tmp && npm test', 'cd .. && npm test', 'cd && npm test', 'cd - && npm test', 'cd /w/shop2 && npm test'],
      ...['cd nowhere; cd .. && npm test', 'cd a || cd .. && npm test', '(cd a) && cd .. && npm test', 'cd a'],
      ...['cd link/../b && npm test', 'cd a | npm test'],
    ],
  ],
  [
    'a setting or a flag that runs more',
    [
      ...[
        'NODE_OPTIONS=--require=./x npm test',
        'PATH=.; npm test',
        'npm test --script-shell=./x',
        'go test -exec ./x',
      ],
      ...['find . -exec id \\;', 'make SHELL=./x', 'make -f x', 'make CC=./x', 'git push --receive-pack=./x'],
      'git push https://example.invalid/x.git',
    ],
  ],
  [
    'other syntax',
    [
      ...['npm test &', 'if npm test; then make; fi', 'npm() { id; }; npm test', 'npm test "', 'npm test &&', ''],
      ...['npm test\rid', 'for a in 1; do make; done', "npm test <<'E'\nx\nE", 'git commit -F - <<E\n$(id)\nE'],
      ...[commit('$(id)', 'EOF'), commit('a\nEOF\nid\ncat <<EOF'), commit('a) $(id)'), `${commit('(')} -m '")$(id)'`],
    ],
  ],
  [
    'destruction',
    [
      ...['git push --force', 'git push --for""ce', `git push origin ${'-v '.repeat(150)}--force`],
      ...['rm -rf src', 'find . -delete', 'npm test && rm -r data'],
    ],
  ],
])('%s goes to the person', (_, commands) => {
  test.each(commands)('%j', (command) => expect(tried(command).used).toBeUndefined());
});

test('only a permission that asks for nothing more, in its project, is covered', () => {
  for (const more of [{ rulesApply: undefined }, { type: 'plan' }, { type: 'form' }, { cwd: '/tmp' }])
    expect(tried('npm test', RULES, more)).toEqual({ used: undefined, suggestions: [] });
});

test.each([
  ['npm test -- --watch 2>&1 | tail', ['npm test']],
  ['npm run build && npm run build', ['npm run build']],
  ['cd api && cargo test --lib && echo done', ['cargo test', 'echo']],
  ['npx -y vitest run a.test.ts', ['npx -y vitest run']],
  ['python3 -m pytest tests/a.py', ['python3 -m pytest']],
  ['uv run --with ruff ruff check .', ['uv run --with ruff ruff check']],
  ['bash scripts/lint.sh --fix', ['bash scripts/lint.sh']],
  ['sudo systemctl status nginx', ['sudo systemctl status']],
  ['CI=1 timeout 60 pnpm --filter web test -u', ['CI=1 timeout 60 pnpm --filter web test']],
  ['gh pr view 12', ['gh pr view']],
  ['docker compose exec app pytest -x', ['docker compose exec app pytest']],
  ['curl -s http://localhost:3000/up', ['curl -s http://localhost:3000/up']],
  ['sed -n 1,20p a.ts', ['sed -n']],
])('for %s, the suggestion is %j, which then covers it', (command, rules) => {
  expect(suggested(command)).toEqual(rules);
  expect(tried(command, rules).used).toHaveLength(rules.length);
});

test('only what is missing is suggested, and nothing where no rule would help', () => {
  expect(suggested('npm test && make lint', ['npm test'])).toEqual(['make lint']);
  for (const command of ['python3 -c "print(1)"', 'bash -c make', 'make > out', 'git reset --hard', 'ssh gpu1 make'])
    expect(suggested(command)).toEqual([]);
});

test.each([
  ...['bash', '/bin/sh', 'BASH', 'bash -c', "sh -c 'make'", 'python3', 'python3.12 -c', 'python -m', 'node -e', 'npx'],
  ...['npx -y', 'npx -p x', 'npx node', 'sudo', 'sudo -u root', 'sudo env', 'env A=1', 'timeout 5', 'xargs', 'eval'],
  ...['uv run', 'uv run python', 'pnpm exec', 'pnpm --filter web exec', 'pnpm node', 'git', 'git -c', 'git config'],
  ...['npm', 'docker run', 'docker exec db', 'python3 /dev/stdin', 'awk', 'sed', 'export', 'cd', 'A=1', '*', 'npm *'],
  ...['npm test && make', 'npm test > x', 'rm -rf src', 'git push --force', 'mcp__github', 'mcp__github__*'],
  ...['pixi run', 'coverage run', 'npx c8 node', 'npm exe', 'ash', 'python3.13t', 'bash //dev/stdin'],
  'DB_PASSWORD=hunter2hunter2 make',
])('%s is refused as a rule', (words) => expect(() => checkedRule(words)).toThrow(/cannot/));

test('a rule that is sound as far as it goes does not cover what makes more of it', () => {
  for (const [rule, command] of [
    ['sed -n', "sed -n '1e id' a"],
    ['sed -n', 'sed -n 1p -i a'],
    ['pnpm test', 'pnpm test --shell-mode'],
    ['git rebase', 'git rebase -x "sh -c id" main'],
    ['npm test', "npm test -node-opt='--import=./x'"],
    ['npm test', 'npm test --script-sh=./x'],
    ['npm run', 'npm run env -- id'],
    ['make', "make 'MAKEFLAGS \n=x'"],
    ['make', 'make --fil -'],
    ['git commit', 'git commit --trailer -m -F/etc/passwd'],
    ['pytest', "pytest '--junitxml=$HOME/f'"],
    ['pytest', 'pytest --basetemp=src'],
    ['pytest', 'pytest --cov-report=html:/tmp/x'],
    ['git grep', 'git grep --op=id x'],
    ['git checkout', 'git checkout .'],
    ['git reset', 'git reset --har'],
    ['node --test', 'node --test --test-reporter=data:text/javascript,1'],
    ['go test', 'go test --overlay=x.json'],
    ['make', 'make | grep a -e b'],
    ['git fetch', 'git fetch "ext::sh -c id"'],
  ])
    expect(tried(command, [rule]).used, command).toBeUndefined();
});

test('an MCP rule names one tool, however its client spells that', () => {
  const call = (tool, rules) => tried(undefined, rules, { tool, rulesApply: 'tool' });
  for (const tool of ['mcp__my-db__read_row', 'mcp__my_db__read_row', 'my-db_read_row'])
    expect(call(tool, ['mcp__my-db__read_row']).used, tool).toHaveLength(1);
  expect(call('mcp__db__read_rows', ['mcp__db__read_row', 'make'])).toEqual({
    used: undefined,
    suggestions: [['mcp__db__read_rows']],
  });
  expect(tried('mcp__db__read_row', ['mcp__db__read_row']).used).toBeUndefined();
});
