export * from './open-context'; // moved
