export * from '../outbox/replies'; // moved
