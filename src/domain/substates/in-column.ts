export * from './columns'; // moved
