export * from './rows'; // moved
