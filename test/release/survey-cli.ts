// Reads the command line's surface from the built program, by its help and by running every command.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { anAsk, sandbox, until } from '../support/sandbox';
import { serveIn } from '../support/web';
import { withFrozenStore } from './frozen-store';

/** These speak a protocol of their own, or only stand for one of their subcommands. */
const WITHOUT_JSON = ['needs hook', 'needs mcp', 'needs board', 'needs substates', 'needs workspace'];
/** Stored records, which format-1.test.ts guards, and maps whose keys are data. */
const CLOSED = ['loser', 'winner', 'settings'];

export function anEdit(box, more = {}) {
  box.write('pool.yaml', 'size: 10\n');
  return anAsk({ kind: 'edit', evidence: { files: [{ path: 'pool.yaml', old: '10', new: '20' }] }, ...more });
}

/** A value's name in the help is no promise, so it is left out. */
function surveyHelp(surface, box, words = []) {
  const name = ['needs', ...words].join(' ');
  const help = box.ok([...words, '--help']).stdout.replace(/^Example:\n( .*\n)+/, '');
  const usage = /^Usage: (.*)$/m.exec(help)[1].match(/[<[]\S+/g);
  const operands = usage.filter((word) => !['[options]', '[command]'].includes(word));
  const terms = help.split(/\n\n/).flatMap((block) => {
    const heading = /^(?!Arguments:|Usage:)\S.*:\n/.test(block);
    return heading ? [...block.matchAll(/^ {2}(\S+(?: \S+)*)/gm)].map((match) => match[1]) : [];
  });
  const flags = terms
    .filter((term) => term.startsWith('-'))
    .flatMap((term) => term.replace(/<.*>/, 'VALUE').split(', '));
  const commands = terms.filter((term) => !term.startsWith('-')).flatMap((term) => term.split(' ')[0].split('|'));
  surface.add('commands', name, [...operands.map((word, at) => `${at + 1}: ${word}`), ...flags, ...commands]);
  const children = commands.filter((command) => command !== 'help');
  return [name, ...children.flatMap((command) => surveyHelp(surface, box, [...words, command]))];
}

function runNeeds(box, run) {
  const agent = { session: 's1' };
  const input = JSON.stringify(anEdit(box));
  run('add', '--from - --dry-run', { ...agent, input });
  const { id } = run('add', '--from -', { ...agent, input });
  run('restamp', id, agent);
  run('hold', id);
  run('rule', `${id} y`);
  for (const command of ['wait', 'ack', 'apply', 'show', 'jump']) run(command, id, agent);
  run('show', '7572');
  run('withdraw', '2c5e');
  for (const command of ['defaults', 'tick']) {
    // The first is taken; the second is left, as it is held.
    const [due, held] = ['A', 'B'].map((name) => box.add({ title: command + name, default: 'y', decideBy: '1h' }).id);
    for (const each of [due, held])
      box.editRecord(`needs/${each}.yaml`, (need) => {
        need.decideBy = '2025-01-01T00:00:00Z';
      });
    box.ok(['hold', held]);
    run(command);
  }
}

function runShared(run) {
  for (const args of ['put a b', 'push a c', 'get a', 'held a', 'pop a', 'move a z', 'drop z', 'items']) {
    run(`board ${args.split(' ')[0]}`, args.replace(/^\w+ ?/, ''));
  }
  const changes = ['show', 'clear', 'set --preset', 'add Read --description Plans', 'edit read --kinds edit'];
  for (const args of [...changes, 'order read', 'remove read']) {
    run(`substates ${args.split(' ')[0]}`, args.replace(/^\w+ ?/, ''));
  }
  run('workspace mark', 'laptop:shop stopped');
  run('workspace list');
  run('report', 'waiting --message Which?', { session: 'script' });
  run('dismiss', 'claude-asks');
}

function runUpkeep(box, run) {
  const turn = { text: 'Shall I merge it?', verdict: 'needs_input', sub: 'decision' };
  run('turn-check', '', { input: turn.text });
  run('turn-check', '--score -', { input: JSON.stringify(turn) }, 'turn-check --score');
  run('turn-check', '--jsonl', { input: JSON.stringify(turn) }, 'turn-check --jsonl');
  for (const args of ['claude --print', 'claude']) run('setup', args);
  run('completion', 'bash');
  for (const command of ['skill', 'config', 'demo', 'conflicts']) run(command);
  mkdirSync(join(box.project, 'peer'));
  // Another need under the id of a stored one, which sync must rename.
  const twin = box.read(join(box.store, 'needs/250302-0915-0b0e.yaml')).replace('00:15:00Z', '00:15:30Z');
  box.write('peer/needs/250302-0915-0b0e.yaml', twin);
  run('sync', 'peer');
}

/** What is printed only of a damaged store, a missing store or a missing peer. */
function runTroubled(box, run) {
  for (const file of ['needs/250101-0000-dead.yaml', 'board/main/0123456789abcdef.yaml']) {
    box.write(join(box.store, file), 'id: [');
  }
  const readers = ['list', 'status', 'defaults', 'board items', 'conflicts', 'sync', 'tick'];
  for (const command of [...readers, 'check', 'doctor']) run(command, '', { mayFail: true });
  run('sync', 'peer missing', { mayFail: true });
  for (const command of [...readers, 'events']) run(command, '', { env: { NEEDS_DIR: join(box.home, 'none') } });
}

async function surveyWatch(surface, box) {
  const watch = box.start(['board', 'watch']);
  let moves = 0;
  box.ok(['board', 'put', 'k0', 'v']);
  await until(() => box.ok(['board', 'move', `k${moves}`, `k${++moves}`]) && /movedFrom.*\n/.test(watch.stdout));
  for (const line of watch.stdout.split('\n').slice(0, -1))
    surface.addKeys('json', 'needs board watch', JSON.parse(line));
}

function surveyEvents(surface, box) {
  for (const host of ['desk', 'laptop', box.host]) {
    const { events } = box.json(['events'], { env: { NEEDS_HOST: host } });
    for (const event of events) surface.addKeys('events', event.type, event);
  }
  const gated = sandbox({ install: surface.install });
  gated.configure({ hooks: [{ on: 'before:*', run: 'cat >> ~/gates; echo >> ~/gates' }] });
  gated.ok(['rule', gated.add().id, 'y']);
  gated.ok(['substates', 'set', '--preset']);
  const gates = gated.read(join(gated.home, 'gates')).split('\n').filter(Boolean);
  for (const gate of gates.map((line) => JSON.parse(line))) surface.addKeys('events', gate.type, gate);

  const { settings } = gated.json(['config']);
  surface.add('config', 'settings', Object.keys(settings));
  surface.addKeys('config', 'hooks', settings.hooks.value);
  surface.addKeys('json', 'needs config .settings.*', settings.dir);
  // The refusal of an unknown type names every known one.
  gated.configure({ hooks: [{ on: 'nothing', run: 'true' }] });
  const [{ message }] = gated.run(['config', '--json']).json.error.problems;
  surface.add('events', 'types', message.match(/(before:)?[a-z]+\.[a-z]+/g));
}

function surveyExits(surface) {
  const box = withFrozenStore({ install: surface.install });
  const needReader = {
    success: ['list'],
    'a missing parent of the store': ['list', '--dir', 'no/such'],
    'an unknown flag': ['list', '--nonsense'],
    'a malformed ask': ['add', '--kind', 'nonsense'],
    'a second ruling without --change': ['rule', '0286', 'n'],
    "a write on the other side's line": ['board', 'put', 'progress', 'x'],
    'an unknown id': ['show', 'ffff'],
    'an ambiguous id': ['show', '250303'],
    'a missing line': ['board', 'held', 'nothing'],
    'a wait that times out': ['wait', '2c5e', '--timeout', '0'],
    'a pop with no entry': ['board', 'pop', 'nothing'],
    'a wait on a withdrawn need': ['wait', 'f1e0'],
  };
  for (const [name, args] of Object.entries(needReader)) {
    const { status, json } = box.run([...args, '--json']);
    surface.add('exits', name, [`exit ${status}`, ...(json.error ? [`code ${json.error.code}`] : [])]);
    if (json.error) surface.addKeys('json', 'any failure', json);
  }
  surface.add('exits', 'a hook that is given garbage', [`exit ${box.run(['hook', 'claude'], { input: '{' }).status}`]);
  box.write(join(box.store, 'needs/250101-0000-dead.yaml'), 'id: [');
  for (const command of ['check', 'list', 'status']) {
    surface.add('exits', `${command} with an unreadable record`, [`exit ${box.run([command]).status}`]);
  }
}

export async function surveyCli(surface) {
  const box = withFrozenStore({ install: surface.install });
  const commands = surveyHelp(surface, box);
  const run = (command, args = '', { mayFail, ...options } = {}, place = command) => {
    const words = `${command} ${args} --json`.split(' ').filter(Boolean);
    const { json } = mayFail ? box.run(words, options) : box.ok(words, options);
    // An event's keys are listed by its type.
    surface.addKeys('json', `needs ${place}`.trim(), json, [...CLOSED, 'events']);
    return json;
  };
  for (const command of ['', 'status']) run(command);
  run('list', '--all');
  runNeeds(box, run);
  runShared(run);
  runUpkeep(box, run);
  await surveyWatch(surface, box);
  surface.addKeys('json', 'needs serve', JSON.parse((await serveIn(box)).running.stdout));
  surveyEvents(surface, box);
  runTroubled(box, run);
  surveyExits(surface);
  const unrun = commands.filter((name) => !surface.sections.json[name] && !WITHOUT_JSON.includes(name));
  surface.uncalled.push(...unrun);
}
