export * from './state/session-notes'; // moved
