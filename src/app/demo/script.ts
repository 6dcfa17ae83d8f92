export * from './demo'; // moved
