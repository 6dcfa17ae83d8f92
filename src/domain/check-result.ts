/** `warning` is something that is missing or in doubt; `broken` is something that is meant to work and cannot. */
export interface CheckResult {
  status: 'ok' | 'skipped' | 'warning' | 'broken';
  message: string;
  /** Empty where there is nothing to do. */
  mend: string;
}

export function ok(message: string): CheckResult {
  return { status: 'ok', message, mend: '' };
}

export function skipped(message: string, mend = ''): CheckResult {
  return { status: 'skipped', message, mend };
}

export function warning(message: string, mend: string): CheckResult {
  return { status: 'warning', message, mend };
}

export function broken(message: string, mend: string): CheckResult {
  return { status: 'broken', message, mend };
}
