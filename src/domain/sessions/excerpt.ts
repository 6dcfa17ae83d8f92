export * from './message'; // moved
