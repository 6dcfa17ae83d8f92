export * from './write'; // moved
