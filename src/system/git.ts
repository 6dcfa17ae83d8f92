export * from './programs/git'; // moved
