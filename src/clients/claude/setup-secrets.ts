import { ok, warning } from '../../domain/check-result';
import { keysFolder } from '../../system/keys';
import type { Environment } from '../../system/programs';
import type { SettingsFile } from '../../system/settings/settings-file';
import { tokensFile } from '../../system/tokens';
import type { SetupPart } from '../setup-part';

/** Keeps the host's private key and the server's tokens, which act as the person, from the agent's view. */
export function secretsPart(file: string, env: Environment): SetupPart {
  const [keys, tokens] = [keysFolder(env), tokensFile(env)];
  // The first list binds the sandboxed shell and the second the Read tool, where `//` starts an absolute path.
  const lists = [
    { key: ['sandbox', 'filesystem', 'denyRead'], ours: [keys, tokens] },
    { key: ['permissions', 'deny'], ours: [`Read(/${keys}/**)`, `Read(/${tokens})`] },
  ];
  const change = (settings: SettingsFile, isWanted: boolean): void => {
    for (const { key, ours } of lists) {
      const present = settings.list(key);
      const next = isWanted
        ? [...present, ...ours.filter((entry) => !present.includes(entry))]
        : present.filter((entry) => !ours.some((own) => own === entry));
      if (next.length !== present.length) settings.set(key, next);
    }
  };
  return {
    name: 'secrets',
    install: ({ settings }) => change(settings(file), true),
    remove: ({ settings }) => change(settings(file), false),
    check: ({ settings, mend }) =>
      lists.every(({ key, ours }) => ours.every((entry) => settings(file).list(key).includes(entry)))
        ? ok("It may not read this host's key or the server's tokens.")
        : warning("An agent may read this host's key and the server's tokens.", mend),
  };
}
