export * from './opencode'; // moved
