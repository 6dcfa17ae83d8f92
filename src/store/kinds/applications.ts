export * from './all'; // moved
