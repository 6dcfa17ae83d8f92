export * from './programs/processes'; // moved
