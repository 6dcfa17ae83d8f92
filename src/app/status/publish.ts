export * from './status'; // moved
