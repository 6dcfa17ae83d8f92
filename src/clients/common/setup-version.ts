import { join } from 'node:path';
import { broken, ok, skipped, warning } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import { readJsonFile } from '../../system/files/read';
import { realPathOf } from '../../system/files/work-files';
import { type Environment, findProgram, runProgram } from '../../system/programs/run';
import { hooksIn } from '../../system/settings/invocation';
import type { SetupPart } from '../setup-part';

interface Requirement {
  program: string;
  npmPackage: string;
  /** The first version with every hook that we install. */
  oldest: string;
  /** `oldest` is only the oldest that was tried. */
  isOlderUntested?: boolean;
  hooksFile: string;
}

const VERSION = /\d+\.\d+\.\d+/;

/** As npm, a maker's installer or Homebrew has left it on the disk. */
function installedVersion(path: string, { program, npmPackage }: Requirement): string | undefined {
  const real = realPathOf(path);
  for (const folder of ['..', '../..']) {
    const manifest = readJsonFile(join(real, folder, 'package.json'));
    const { name, version } = mappingIn(manifest);
    if (name === npmPackage) return VERSION.exec(textIn(version))?.[0];
  }
  return new RegExp(`/${program}[\\w-]*/(?:versions/)?(${VERSION.source})(/|$)`).exec(real)?.[1];
}

function statedVersion(path: string, env: Environment): string | undefined {
  return VERSION.exec(runProgram(path, ['--version'], { env }).stdout ?? '')?.[0];
}

export function versionPart(requirement: Requirement): SetupPart {
  const { program, oldest, hooksFile } = requirement;
  return {
    name: 'version',
    check({ env }) {
      const path = findProgram(program, env.PATH);
      if (!path) return skipped(`\`${program}\` is not on the PATH. It must be ${oldest} or later.`);
      const isSetUp = hooksIn(hooksFile).length > 0;
      const version = installedVersion(path, requirement) ?? (isSetUp ? statedVersion(path, env) : undefined);
      const mend = `Upgrade \`${program}\` to ${oldest} or later.`;
      if (!version) return (isSetUp ? warning : skipped)(`The version of ${path} is not known.`, mend);
      if (version.localeCompare(oldest, 'en', { numeric: true }) >= 0) return ok(`It is ${version}.`);
      if (requirement.isOlderUntested) return warning(`It is ${version}. None before ${oldest} was tested.`, mend);
      return broken(`It is ${version}, which lacks hooks that we need. The oldest that works is ${oldest}.`, mend);
    },
  };
}
