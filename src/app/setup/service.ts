import { basename } from 'node:path';
import { NeedsError, orNothing } from '../../domain/errors';
import { carrierOf } from '../../peers/peer';
import { launcherWrites } from '../../system/launcher/install';
import { type Environment, findProgram } from '../../system/programs/run';
import { launchd, type ServiceManager, systemd, UNIT_MARKER, type Unit } from '../../system/services/managers';
import { argvOf, type Invocation, invocationOf, oneLine } from '../../system/settings/invocation';
import {
  type FileEdit,
  installEdits,
  invalid,
  readUserFile,
  removeEdits,
  setupStateFile,
} from '../../system/settings/user-file';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { tickInvocation } from './cron';
import { type Fragment, keyNotes, type Outcome, type Target, unattendedInvocation } from './target';

/** Each runs the `needs` command of its name. */
export const TICK_UNIT: Unit = { name: 'tick', description: "The minute's upkeep of needs", runs: 'each-minute' };
export const LINK_UNIT: Unit = { name: 'link', description: 'Keeps the peers of needs in step', runs: 'always' };
const UNITS = [TICK_UNIT, LINK_UNIT];

export function serviceManager(env: Environment): ServiceManager {
  const hasOnlyLaunchd = findProgram('launchctl', env.PATH) && !findProgram('systemctl', env.PATH);
  return process.platform === 'darwin' || hasOnlyLaunchd ? launchd(env) : systemd(env);
}

/** What an installed unit runs; nothing where one of its files is missing. */
export function unitInvocation(manager: ServiceManager, unit: Unit): Invocation | undefined {
  const texts = manager.paths(unit).map((path) => readUserFile(path).text);
  return texts.includes('') ? undefined : invocationOf(manager.wordsIn(texts[0] ?? ''));
}

function fragments(options: ContextOptions, manager: ServiceManager): Fragment[] {
  const own = unattendedInvocation(options);
  return UNITS.flatMap((unit) => {
    const argv = argvOf(own, [unit.name]);
    oneLine([...Object.values(own.variables), ...argv].join(' '));
    const texts = manager.texts(unit, { variables: own.variables, argv });
    return manager.paths(unit).map((file, index) => ({ file, text: texts[index] ?? '' }));
  });
}

/** The backup goes to the state folder, as the manager would load one that lay beside the unit. */
function editOf(env: Environment, path: string, text: string | undefined): FileEdit {
  return { file: readUserFile(path), text, backupAs: setupStateFile(env, basename(path)) };
}

const isOurs = ({ file }: FileEdit): boolean => file.text === '' || file.text.includes(UNIT_MARKER);

function removals(env: Environment, manager: ServiceManager): FileEdit[] {
  return UNITS.flatMap(manager.paths)
    .map((path) => editOf(env, path, undefined))
    .filter(isOurs);
}

function install(options: ContextOptions, manager: ServiceManager): Outcome {
  const { env } = options;
  if (!findProgram(manager.program, env.PATH))
    throw new NeedsError('fault', `There is no \`${manager.program}\` program on the PATH.`, 'Run `needs setup cron`.');
  const edits = fragments(options, manager).map(({ file, text }) => editOf(env, file, text));
  const theirs = edits.find((edit) => !isOurs(edit));
  if (theirs) throw invalid(theirs.file.path, 'it is not ours', 'Move it away.');
  const changes = installEdits(env, edits, removals(env, manager), launcherWrites(env));
  for (const unit of UNITS) manager.start(unit);
  const notes = [manager.note, ...keyNotes(options, 'The service', manager.setVariable)];
  if (env.SSH_AUTH_SOCK && openContext(options).config.peers.some((peer) => carrierOf(peer) !== 'directory'))
    notes.push(
      `If \`needs peer list\` shows that ssh is denied, give the service SSH_AUTH_SOCK with \`${manager.setVariable}\`.`,
    );
  if (orNothing(() => tickInvocation(env)))
    notes.push('cron runs `needs tick` too. `needs setup cron --remove` takes that line out.');
  return { changes, notes };
}

function remove({ env }: ContextOptions, manager: ServiceManager, dryRun: boolean): Outcome {
  const edits = removals(env, manager);
  const isDue = !dryRun && edits.some(({ file }) => file.bytes);
  if (isDue) for (const unit of UNITS) manager.stop(unit);
  const changes = removeEdits(env, edits, dryRun);
  if (isDue) manager.forget?.();
  return { changes, notes: [] };
}

export function serviceTarget(options: ContextOptions): Target {
  const manager = serviceManager(options.env);
  return {
    fragments: () => fragments(options, manager),
    install: () => install(options, manager),
    remove: (dryRun) => remove(options, manager, dryRun),
  };
}
