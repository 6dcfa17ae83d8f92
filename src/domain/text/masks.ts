export * from './secrets'; // moved
