import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { isMapping, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs';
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
  // A project's file counts only where the project is trusted, so it can bring the person in but never leave them out.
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
  // Under any other policy than these, which is a table when granular, the person is asked all the same.
  return MODEL_REVIEWERS.includes(textIn(reviewer)) && (policy === 'on-request' || isMapping(policy));
}
