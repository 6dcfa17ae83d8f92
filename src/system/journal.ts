export * from './state/logs'; // moved
