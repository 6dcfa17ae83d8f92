export * from './asker'; // moved
