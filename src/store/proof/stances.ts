export * from './rulings'; // moved
