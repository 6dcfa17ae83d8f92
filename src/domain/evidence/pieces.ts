export * from './stored'; // moved
