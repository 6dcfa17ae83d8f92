export * from './guarded-roles'; // moved
