export * from './managers'; // moved
