export * from '../../domain/words/sessions'; // moved
