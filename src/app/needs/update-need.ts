export * from './find'; // moved
