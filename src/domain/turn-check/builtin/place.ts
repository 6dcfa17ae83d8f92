export * from './classify'; // moved
