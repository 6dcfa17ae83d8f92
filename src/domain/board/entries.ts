export * from './edit'; // moved
