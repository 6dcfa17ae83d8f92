export * from './files/atomic-write'; // moved
