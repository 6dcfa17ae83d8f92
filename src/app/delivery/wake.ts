export * from '../outbox/carriers'; // moved
