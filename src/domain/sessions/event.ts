export * from './transitions'; // moved
