export * from './mark'; // moved
