export * from './programs/self'; // moved
