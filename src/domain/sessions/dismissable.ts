import type { Mark } from './mark';

export const DISMISSABLE: Mark[] = ['needs-you', 'errored', 'unknown', 'done'];
