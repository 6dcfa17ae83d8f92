export * from './setup'; // moved
