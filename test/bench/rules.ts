// Replays agents' shell commands for a person who takes every suggested rule, and counts the prompts that rules answer.
// The input has a {"repo", "at", "root", "cwd", "command", "escalated"} a line, each repository's in order of time.
import { readFileSync } from 'node:fs';
import { forEachChild, parse } from 'unbash';
import { coverageOf } from '../../src/domain/allow/coverage';
import { ruleText } from '../../src/domain/allow/rule';

const READS =
  /^(ls|cat|head|tail|wc|grep|rg|find|fd|tree|stat|file|du|diff|nl|echo|printf|pwd|which|test|true|cd|sort|uniq|cut|tr|jq|date|sed -n|git( -C \S+| --no-pager)* (status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|merge-base|cat-file|branch --show-current))( |$)/;
const LASTS_MS = 30 * 24 * 3600 * 1000;

/** Clients run most of these unasked, so they are no prompts. */
function isPlainRead(node) {
  const text = node.type === 'Command' && [node.name, ...node.args].map((word) => word?.text).join(' ');
  if (text !== false && (!READS.test(text) || / -(exec|delete)\b/.test(text))) return false;
  if (node.type === 'Redirect' && node.operator.includes('>') && !/^(\d|\/dev\/null)$/.test(node.target?.text))
    return false;
  let isRead = true;
  forEachChild(node, (child) => {
    isRead &&= isPlainRead(child);
  });
  return isRead;
}

function replay(calls) {
  const [rules, seen] = [new Map(), new Set()];
  const count = { prompts: 0, answered: 0, repeats: 0, escalated: 0 };
  for (const { at, root, cwd, command, escalated } of calls.filter((call) => !isPlainRead(parse(call.command)))) {
    count.prompts++;
    count.repeats += Number(seen.has(command));
    count.escalated += Number(escalated);
    seen.add(command);
    const asked = { type: 'permission', tool: 'Bash', command, cwd, checkout: { root } };
    const standing = [...rules.values()].filter(({ until }) => until > Date.parse(at)).map(({ words }) => words);
    const { used, suggestions } = coverageOf({ ...asked, rulesApply: !escalated && 'command' }, standing);
    count.answered += Number(used !== undefined);
    for (const words of suggestions) rules.set(ruleText(words), { words, until: Date.parse(at) + LASTS_MS });
  }
  return { ...count, rules: rules.size };
}

const lines = readFileSync(process.argv.at(-1), 'utf8').trim().split('\n');
const calls = lines.map((line) => JSON.parse(line));
const repos = [...new Set(calls.map(({ repo }) => repo))];
const rows = repos.map((repo) => ({ repo, ...replay(calls.filter((call) => call.repo === repo)) }));
const sums = Object.keys(rows[0]).map((key) => [key, rows.reduce((sum, row) => sum + row[key], 0)]);
const all = [...rows, { ...Object.fromEntries(sums), repo: 'all' }];
console.table(all.map((row) => ({ ...row, percent: Math.round((100 * row.answered) / row.prompts) })));
