import { join } from 'node:path';
import { broken, type CheckResult, ok, orNothing, skipped, warning } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import { SIGNED } from '../../store/kinds/all';
import { readJsonFile } from '../../system/files/read';
import { realPathOf } from '../../system/files/work-files';
import type { FileWrite } from '../../system/files/write-work-files';
import { argvOf, hooksIn, type Invocation, invocationOf, XDG_VARIABLES } from '../../system/launcher/launcher';
import { type Environment, findProgram, runProgram } from '../../system/programs/run';
import type { SettingsFile } from '../../system/settings/settings-file';
import { type FileEdit, missingFile, readUserFile, setupStateFile } from '../../system/settings/user-file';
import { replyFolder } from '../../system/state/reply-queue';

/** What lets an agent's own commands reach the store. */
export interface StoreAccess {
  /** A folder that the sandbox may write to. */
  root?: string | undefined;
  /** `NEEDS_DIR` for its shell. */
  dir?: string | undefined;
}

/** What `needs setup` and `needs doctor` both tell a client's parts. */
export interface SetupContext {
  env: Environment;
  /** The client's name. */
  client: string;
  home: string;
  hooksFile: string;
  skill: string;
  /** One of `settingsFiles`. Parts that name the same path get the same object. */
  settings(path: string): SettingsFile;
  /** Those of `layers` that can be read. */
  inForce: SettingsFile[];
}

/** One run of `needs setup`. Parts only collect their changes here; all are then written together, or none. */
export interface SetupPlan extends SetupContext {
  /** False where our entries are to be taken out. */
  isInstall: boolean;
  /** `--print`: every settings file is opened as empty, so that it ends up with our entries alone. */
  isPreview: boolean;
  /** How to run this copy of `needs`. */
  own: Invocation;
  /** For the store in use. It is empty in a removal, which opens no store. */
  access: StoreAccess;
  /** For the store that an installed command uses. */
  accessOf(hook: Invocation): StoreAccess;
  /** Files that are wholly ours. */
  files: FileEdit[];
  /** Our own records of what we changed. They get no backup. */
  receipts: FileWrite[];
  /** What remains for the person to do or know. */
  notes: string[];
}

/** One run of `needs doctor` on one client. */
export interface SetupInspection extends SetupContext {
  /** Nothing where no store could be opened. */
  storeRoot: string | undefined;
  /** Tells the person to run `needs setup` again, which mends most things. */
  mend: string;
  /** What is wrong with an installed command, if anything. `what` names it in the message. */
  checkCommand(what: string, invocation: Invocation): CheckResult | undefined;
}

/** One thing that we install into a client, such as its hooks or the skill. */
export interface SetupPart {
  /** Doctor reports it as `CLIENT.NAME`. */
  name: string;
  /** Puts its entries in, or takes them out. */
  edit?(plan: SetupPlan): void;
  check(inspection: SetupInspection): CheckResult | CheckResult[];
}

export interface ClientSetup {
  /** The client's settings folder. */
  home: string;
  /** The JSON and TOML files of the person's that the parts edit. */
  settingsFiles: string[];
  /** The files whose settings apply in this directory, the strongest first: a project's outrank the user's. */
  layers?: string[];
  /** The client reads its JSON files with comments and trailing commas. */
  isJsonc?: boolean;
  parts: SetupPart[];
}

// The files that are wholly ours in a client's folder: the skill and plugins.

/**
 * Plans to write or remove such a file. It returns false, and plans nothing, where the file there lacks our `mark`.
 * The backup goes to the state folder, as the client would load one that lay beside the file.
 */
export function planOwnFile(plan: SetupPlan, path: string, text: string, backupName: string, mark?: RegExp): boolean {
  const file = plan.isPreview ? missingFile(path) : readUserFile(path);
  if (file.text !== '' && mark?.test(file.text) === false) return false;
  const backupAs = setupStateFile(plan.env, `${plan.client}-${backupName}`);
  plan.files.push({ file, text: plan.isInstall ? text : undefined, backupAs });
  return true;
}

/** This line tells our SKILL.md from one of the same name that somebody else wrote. */
export const SKILL_MARKER = '  source: needs skill';
const OUR_SKILL = new RegExp(`^${SKILL_MARKER}$`, 'm');

export function skillPart(path: string): SetupPart {
  return {
    name: 'skill',
    edit(plan) {
      const isOurs = planOwnFile(plan, path, plan.skill, 'skill.md', OUR_SKILL);
      if (!isOurs && plan.isInstall) plan.notes.push(`${path} is not ours, and was kept. \`needs skill\` prints ours.`);
    },
    check({ skill, mend }) {
      const { text } = readUserFile(path);
      if (text === skill) return ok(`${path} is up to date.`);
      if (text === '') return broken(`${path} is missing, so the agent does not know how to ask.`, mend);
      if (OUR_SKILL.test(text)) return warning(`${path} differs from this version's.`, mend);
      return warning(`${path} is not ours.`, `Move it away. ${mend}`);
    },
  };
}

/** A plugin's module has its settings as JSON on one line, which starts with this text and ends in a semicolon. */
export const SETTINGS_START = 'const SETTINGS = ';

export function settingsIn<Settings>(module: string): Settings | undefined {
  const line = module.split(/\r?\n/).find((each) => each.startsWith(SETTINGS_START));
  return orNothing(() => JSON.parse(line?.slice(SETTINGS_START.length, -1) ?? ''));
}

/** The folders that a plugin watches, as a reply changes one of them. */
export function replyFolders({ env, access: { root } }: SetupPlan): string[] {
  return [replyFolder(env, 'queued'), ...(root ? [join(root, SIGNED.folder)] : [])];
}

/** The variables by which our server finds the same store, host and config. */
export const CARRIED = ['NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];

/** How a client's entry lays out the command and its environment. */
export interface McpLayout {
  commandKeys(argv: string[]): object;
  envKey: string;
}

const USUAL_LAYOUT: McpLayout = { commandKeys: ([command, ...args]) => ({ command, args }), envKey: 'env' };

/** Nothing where there is no server under this key, or where it is another tool's. */
function ourServer(settings: SettingsFile, key: string[], envKey = 'env'): Invocation | undefined {
  const { command, args, [envKey]: env } = settings.table(key);
  const invocation = invocationOf([command, Array.isArray(args) ? args : []].flat().map(String));
  if (invocation?.args[0] !== 'mcp') return undefined;
  const variables = { ...(mappingIn(env) as Record<string, string>), ...invocation.variables };
  return { ...invocation, variables };
}

function isTaken(settings: SettingsFile, key: string[]): boolean {
  return settings.get(key) !== undefined && !ourServer(settings, key);
}

/** Our MCP server, under `key` in `file`. `options` is what the client wants there besides the command. */
export function mcpPart(file: string, key: string[], options: object, layout = USUAL_LAYOUT): SetupPart {
  return {
    name: 'mcp',
    edit({ settings, own, notes, isInstall }) {
      const opened = settings(file);
      if (!isInstall) {
        if (ourServer(opened, key)) opened.set(key, undefined);
      } else if (isTaken(opened, key)) {
        notes.push(`Another MCP server is named "needs" in ${file}, and was kept. Rename it, and run this again.`);
      } else {
        // What the user has added to our entry, such as a time-out or a tool's approval, stays.
        for (const [name, value] of Object.entries({ ...layout.commandKeys(argvOf(own, ['mcp'])), ...options })) {
          const adds = name in options && Array.isArray(value);
          opened.set([...key, name], adds ? [...new Set([...opened.list([...key, name]), ...value])] : value);
        }
        for (const name of CARRIED) opened.set([...key, layout.envKey, name], own.variables[name]);
      }
    },
    check({ settings, mend, checkCommand }) {
      if (isTaken(settings(file), key))
        return warning(`Another server is named "needs" in ${file}.`, `Rename it. ${mend}`);
      const invocation = ourServer(settings(file), key, layout.envKey);
      if (!invocation) return broken(`${file} has no MCP server of ours.`, mend);
      if (settings(file).get([...key, 'enabled']) === false) {
        return warning(`The server is switched off in ${file}.`, 'Take `enabled = false` out.');
      }
      return checkCommand('The server', invocation) ?? ok(`It is in ${file}.`);
    },
  };
}

const VERSION = /\d+\.\d+\.\d+/;

/** As npm, a maker's installer or Homebrew has left it on the disk. */
function installedVersion(path: string, program: string, npmPackages: string[]): string | undefined {
  const real = realPathOf(path);
  for (const folder of ['..', '../..']) {
    const { name, version } = mappingIn(readJsonFile(join(real, folder, 'package.json')));
    if (npmPackages.includes(textIn(name))) return VERSION.exec(textIn(version))?.[0];
  }
  return new RegExp(`/${program}[\\w-]*/(?:versions/)?(${VERSION.source})(/|$)`).exec(real)?.[1];
}

const majorOf = (version: string): number => Number.parseInt(version, 10);
const isBefore = (version: string, other: string): boolean => version.localeCompare(other, 'en', { numeric: true }) < 0;

/**
 * `oldest` is the first version with every hook that we install or, with `isOlderUntested`, the oldest that was tried.
 * `tested` has a version of each major that was tried. A 0.x client has a new minor every few days, which is no warning.
 */
export function versionPart(
  npmPackages: string | string[],
  oldest: string,
  { isOlderUntested = false, tested = [oldest] } = {},
): SetupPart {
  return {
    name: 'version',
    check({ env, client: program, hooksFile }) {
      const path = findProgram(program, env.PATH);
      if (!path) return skipped(`\`${program}\` is not on the PATH. It must be ${oldest} or later.`);
      const isSetUp = hooksIn(hooksFile).length > 0;
      let version = installedVersion(path, program, [npmPackages].flat());
      if (isSetUp) version ??= VERSION.exec(runProgram(path, ['--version'], { env }).stdout ?? '')?.[0];
      const mend = `Upgrade \`${program}\` to ${oldest} or later.`;
      if (!version) return (isSetUp ? warning : skipped)(`The version of ${path} is not known.`, mend);
      const tried = isBefore(version, oldest) ? oldest : tested.find((each) => majorOf(each) === majorOf(version));
      if (!tried) {
        const message = `It is ${version}. No ${majorOf(version)}.x was tested, so its sessions and waits may go unseen.`;
        return warning(message, `Upgrade \`needs\`, or go back to ${majorOf(tested.at(-1) ?? oldest)}.x.`);
      }
      if (isOlderUntested && isBefore(version, tried))
        return warning(`It is ${version}. None before ${tried} was tested.`, mend.replace(oldest, tried));
      if (!isBefore(version, oldest)) return ok(`It is ${version}.`);
      return broken(`It is ${version}, which lacks hooks that we need. The oldest that works is ${oldest}.`, mend);
    },
  };
}
