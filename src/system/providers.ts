export * from './network/providers'; // moved
