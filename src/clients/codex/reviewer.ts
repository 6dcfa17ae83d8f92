import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { isMapping, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import { SettingsFile } from '../../system/settings/settings-file';
import type { Payload } from '../client';
import { codexHome } from './home';
import { lastOfTurn } from './transcript';

const MODEL_REVIEWERS = ['auto_review', 'guardian_subagent'];

/** What the config files say. They know nothing of flags, or of a change made in the session. */
function configured(cwd: string, env: Environment): Payload {
  const folders = [join(cwd, '.codex'), codexHome(env, cwd)];
  const files = folders.map((folder) => SettingsFile.read(join(folder, 'config.toml')));
  const valuesOf = (key: string): unknown[] => files.flatMap((file) => file.get([key]) ?? []);
  // Codex reads a project's file only if the project is trusted, which we cannot tell. So we believe it only where it
  // says `user`.
  const reviewers = valuesOf('approvals_reviewer');
  return {
    approvals_reviewer: reviewers.includes('user') ? 'user' : files[1]?.get(['approvals_reviewer']),
    approval_policy: valuesOf('approval_policy')[0] ?? 'on-request',
  };
}

/** Codex fires PermissionRequest even where a model decides and no person is asked, and the event does not say which. */
export function isReviewedByModel(payload: Payload, env: Environment): boolean {
  const settings = lastOfTurn(payload, 'turn_context') ?? orNothing(() => configured(textIn(payload.cwd), env)) ?? {};
  const { approvals_reviewer: reviewer, approval_policy: policy } = settings;
  // A model reviews only under `on-request` or a granular policy, which is a table. Under any other, the person is asked.
  return MODEL_REVIEWERS.includes(textIn(reviewer)) && (policy === 'on-request' || isMapping(policy));
}
