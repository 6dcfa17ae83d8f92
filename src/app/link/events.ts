export * from './keep-live'; // moved
