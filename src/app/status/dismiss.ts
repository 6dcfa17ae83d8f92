export * from './put-off'; // moved
