export * from './target'; // moved
