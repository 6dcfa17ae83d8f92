export * from './collection'; // moved
