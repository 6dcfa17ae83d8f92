export * from './placement'; // moved
