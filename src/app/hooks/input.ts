export * from './take-event'; // moved
