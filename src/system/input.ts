export * from './files/read'; // moved
