export * from './roll-up'; // moved
