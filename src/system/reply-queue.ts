export * from './state/reply-queue'; // moved
