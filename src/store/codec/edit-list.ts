export * from '../../app/peers/edit-list'; // moved
