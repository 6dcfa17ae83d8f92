export * from '../status/put-off'; // moved
