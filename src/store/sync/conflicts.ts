export * from './reconcile'; // moved
