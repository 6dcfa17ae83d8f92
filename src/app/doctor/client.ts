import type { Client } from '../../clients/client';
import type { SetupInspection } from '../../clients/setup-part';
import { skipped } from '../../domain/check-result';
import { openSettings } from '../../system/settings/settings-file';
import { isInstalled } from '../setup/everything';
import { SKILL } from '../setup/skill';
import { checkCommand, setupMend } from './entry';
import { type Finding, type Installation, runCheck } from './finding';

export function clientFindings(installation: Installation, client: Client): Finding[] {
  const { name, title, setup } = client;
  const { env, cwd } = installation.contextOptions;
  const clientSetup = setup(env, cwd);
  const { parts } = clientSetup;
  if (!isInstalled(client, installation.contextOptions)) {
    return runCheck(name, () =>
      skipped(`${title} is not installed.`, `If you install it, run \`needs setup ${name}\`.`),
    );
  }
  const unreadable = runCheck(`${name}.settings`, () => {
    openSettings(clientSetup);
    return [];
  });
  if (unreadable.length > 0) return unreadable;
  const inspection: SetupInspection = {
    env,
    skill: SKILL,
    settings: openSettings(clientSetup),
    storeRoot: installation.context?.store.root,
    mend: setupMend(installation, name),
    checkCommand: (what, invocation) => checkCommand(installation, { target: name, what, invocation }),
  };
  return parts.flatMap((part) => runCheck(`${name}.${part.name}`, () => part.check(inspection)));
}
