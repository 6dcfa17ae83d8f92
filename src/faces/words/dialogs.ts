export * from '../../domain/words/dialogs'; // moved
