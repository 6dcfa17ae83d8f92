export * from './risk'; // moved
