export * from './need-lines'; // moved
