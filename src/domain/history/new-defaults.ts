export * from '../rulings/defaults'; // moved
