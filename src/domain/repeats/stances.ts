export * from './last-word'; // moved
