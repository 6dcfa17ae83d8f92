export * from './hosts'; // moved
