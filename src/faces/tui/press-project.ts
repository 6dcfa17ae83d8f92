import { projectOfRow } from './rows';
import { withProjectView } from './selection';
import { type State, type Step, say } from './state';

/** `P` groups the asks by project, then keeps the selected row's project alone, then shows all again. */
export function pressProject(before: State): Step {
  const state = { ...before, overlay: undefined };
  const project = projectOfRow(state.selected);
  if (!state.projectView) {
    const grouped = withProjectView(state, { type: 'grouped' });
    return { state: say(grouped, 'done', 'By project. Tab goes to the next; P shows the selected one alone.') };
  }
  const isNarrowing = state.projectView.type === 'grouped' && project !== undefined;
  return { state: withProjectView(state, isNarrowing ? { type: 'only', project } : undefined) };
}
