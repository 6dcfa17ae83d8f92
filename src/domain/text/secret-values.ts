export * from './secret-settings'; // moved
