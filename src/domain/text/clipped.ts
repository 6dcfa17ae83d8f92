export * from './on-demand'; // moved
