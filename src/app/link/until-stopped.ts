export * from './link'; // moved
