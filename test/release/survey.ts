import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RELEASE } from './frozen-store';
import { Surface } from './surface-list';
import { surveyCli } from './survey-cli';
import { surveyLibrary, surveyMcp, surveyRoutes } from './survey-faces';

/** All that a program written against the release may rely on. */
export function releasedSurface(release = RELEASE) {
  return JSON.parse(readFileSync(join(release, 'surface.json'), 'utf8'));
}

/** Uses the build in the folder `install` as such a program would, and lists what it offers. */
export async function surfaceOf(install) {
  const surface = new Surface(install);
  for (const survey of [surveyCli, surveyRoutes, surveyMcp, surveyLibrary]) await survey(surface);
  return surface;
}
