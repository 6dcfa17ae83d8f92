import { useState } from 'preact/hooks';

/** How the person has narrowed the inbox. The headline and the queue follow it too. */
export interface InboxView {
  search: string;
  /** Empty for all projects. */
  project: string;
  isGrouped: boolean;
}

let view: InboxView = { search: '', project: '', isGrouped: false };
let redraw: (view: InboxView) => void = () => undefined;

export function currentView(): InboxView {
  return view;
}

export function changeView(change: Partial<InboxView>): void {
  view = { ...view, ...change };
  redraw(view);
}

/** For the root of the app, which then draws again at each change. */
export function useInboxView(): InboxView {
  redraw = useState(view)[1];
  return view;
}
