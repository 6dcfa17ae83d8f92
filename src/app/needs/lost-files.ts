export * from './evidence-facts'; // moved
