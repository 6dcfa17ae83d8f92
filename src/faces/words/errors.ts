export * from '../../domain/errors'; // moved
