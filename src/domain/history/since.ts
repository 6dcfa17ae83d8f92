export * from '../needs/deadline'; // moved
