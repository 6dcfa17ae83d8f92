export * from './sleep'; // moved
