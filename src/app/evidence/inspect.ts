export * from './apply'; // moved
