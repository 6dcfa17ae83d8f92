import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Config, configSchema } from '../../../schemas/config';
import { asNeedsError, errnoOf, NeedsError } from '../../domain/errors';
import { validate } from '../../domain/shape/validate';
import { configuredTarget, withoutPassword } from '../../peers/peer';
import { readYaml } from '../../store/codec/read-yaml';
import { expandPath, ourFolder } from '../../system/files/places';
import { decodeText } from '../../system/files/read';
import type { Environment } from '../../system/programs/run';

interface LoadedConfig {
  config: Config;
  file: string;
  /** What the file itself says, before the defaults; nothing where there is no file. */
  written: unknown;
}

function readConfigFile(file: string): unknown {
  try {
    return readYaml(decodeText(readFileSync(file)));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR') return undefined;
    const { code, message, hint } = asNeedsError(error);
    throw new NeedsError(code, `The config ${file} cannot be read: ${withoutPassword(message)}`, hint);
  }
}

export function configFile(env: Environment, cwd: string): string {
  return env.NEEDS_CONFIG ? expandPath(env.NEEDS_CONFIG, cwd, env) : join(ourFolder(env, 'CONFIG'), 'config.yaml');
}

export function loadConfig(env: Environment, cwd: string): LoadedConfig {
  const file = configFile(env, cwd);
  const written = readConfigFile(file);
  const { value, problems } = validate(configSchema, written ?? {});
  if (!value) throw new NeedsError('usage', `The config ${file} is not valid.`, 'Mend each setting.', problems);
  // A relative path starts at the config's own folder, so that it means the same place to cron and to a shell.
  const from = dirname(file);
  const peers = value.peers.map((entry) => configuredTarget(entry, from, env));
  return {
    file,
    written,
    config: { ...value, dir: value.dir && expandPath(value.dir, from, env), peers },
  };
}
