export * from './take-dialog'; // moved
