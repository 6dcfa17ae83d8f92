export * from '../needs/view'; // moved
