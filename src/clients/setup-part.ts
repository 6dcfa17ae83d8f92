import type { CheckResult } from '../domain/errors';
import type { FileWrite } from '../system/files/write-work-files';
import type { Environment } from '../system/programs/run';
import type { Invocation } from '../system/settings/invocation';
import type { SettingsFile } from '../system/settings/settings-file';
import type { FileEdit } from '../system/settings/user-file';

/** What lets an agent's own commands reach the store. */
export interface StoreAccess {
  /** A folder that the sandbox may write to. */
  root?: string | undefined;
  /** `NEEDS_DIR` for its shell. */
  dir?: string | undefined;
}

/** One run of `needs setup`. Parts only collect their changes here; all are then written together, or none. */
export interface SetupPlan {
  env: Environment;
  /** How to run this copy of `needs`. */
  own: Invocation;
  skill: string;
  /** `--print`: every settings file is opened as empty, so that it ends up with our entries alone. */
  isPreview: boolean;
  /** One of `settingsFiles`. Parts that name the same path get the same object. */
  settings(path: string): SettingsFile;
  /** The store in use; with `hook`, the one that this installed command uses. */
  storeAccess(hook?: Invocation): StoreAccess;
  /** Files that are wholly ours. */
  files: FileEdit[];
  /** Our own records of what we changed. They get no backup. */
  receipts: FileWrite[];
  /** What remains for the person to do or know. */
  notes: string[];
}

/** One run of `needs doctor` on one client. */
export interface SetupInspection extends Pick<SetupPlan, 'env' | 'skill' | 'settings'> {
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
  install?(plan: SetupPlan): void;
  remove?(plan: SetupPlan): void;
  check(inspection: SetupInspection): CheckResult | CheckResult[];
}

export interface ClientSetup {
  /** The client's settings folder. */
  home: string;
  /** The JSON and TOML files of the person's that the parts edit. */
  settingsFiles: string[];
  /** The client reads its JSON files with comments and trailing commas. */
  isJsonc?: boolean;
  parts: SetupPart[];
}

/** A part that takes a further step after each of `part`'s own. */
export function extended(part: SetupPart, more: Pick<SetupPart, 'install' | 'remove'>): SetupPart {
  const both = (step: keyof typeof more) => (plan: SetupPlan) => {
    part[step]?.(plan);
    more[step]?.(plan);
  };
  return { ...part, install: both('install'), remove: both('remove') };
}
