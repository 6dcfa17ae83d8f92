export * from './repeats'; // moved
