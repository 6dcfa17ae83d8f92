export * from './network/notifiers'; // moved
