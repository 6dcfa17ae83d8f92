export * from '../outcome'; // moved
