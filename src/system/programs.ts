export * from './programs/run'; // moved
