export * from './add'; // moved
