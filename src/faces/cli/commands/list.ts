import { type ListFilter, type Listing, listNeeds } from '../../../app/needs/list';
import { noteShown } from '../../../app/needs/shown';
import { type WithBlindSpots, withBlindSpots } from '../../../app/status/empty-list';
import { groupedByProject, projectOf } from '../../../domain/projects';
import { emptyLines } from '../../terminal/blind-spot-lines';
import { type Display, sections } from '../../terminal/layout';
import { columnHeading, needTable } from '../../terminal/need-lines';
import { type Define, example, mainOf, tellGaps } from '../cli';

type Flags = ListFilter & { dir?: string; json?: boolean; byProject?: boolean };

function draw(listing: Listing & WithBlindSpots, filter: ListFilter, byProject: boolean, display: Display): string[] {
  if (listing.storeMissing) return [];
  if (listing.needs.length === 0)
    return emptyLines(listing, Object.keys(filter).length > 0 ? 'No needs match.' : 'No open needs.', display);
  const [heading = '', ...lines] = needTable(listing.needs, display);
  if (byProject) {
    const rows = listing.needs.map((need, at) => ({ need, line: lines[at] as string }));
    const projects = groupedByProject(rows, ({ need }) => projectOf(need)).map(({ name, items }) => [
      columnHeading(name, items.length, display),
      ...items.map(({ line }) => line),
    ]);
    return [heading, ...sections(...projects)];
  }
  if (!listing.columns) return [heading, ...lines];
  const groups = [...listing.columns, { id: undefined, name: 'Closed' }].map(({ id, name }) => {
    const own = lines.filter((_, index) => listing.needs[index]?.subState === id);
    return id === undefined && own.length === 0 ? [] : [columnHeading(name, own.length, display), ...own];
  });
  return [heading, ...sections(...groups)];
}

export const defineList: Define = (command, cli) => {
  example(command, 'needs list', "needs list --all --kind schema --search 'orders'")
    .option('--all', 'closed needs too')
    .option('--mine', 'only the needs that you asked')
    .option('--unseen', 'only ruled needs whose asker has not seen the ruling')
    .option('--kind <kind>', 'only this kind')
    .option('--level <level>', 'only blocking, or only optional')
    .option('--host <host>', 'only the needs asked on this host')
    .option('--project <name>', 'only the needs of this project')
    .option('--by-project', 'put each project under a heading of its own')
    .option('--search <words>', 'only needs with all these words in the ask, its notes, comments, evidence or paths')
    .action(({ dir: _dir, json: _json, byProject = false, ...filter }: Flags) => {
      const found = listNeeds(cli.context(), Object.keys(filter).length > 0 ? filter : undefined);
      const listing = withBlindSpots(cli.context(), found, found.needs);
      cli.report(listing, (_, display) => draw(listing, filter, byProject, display));
      noteShown(cli.context(), listing.needs);
      tellGaps(cli, listing);
    });
};

export const main = mainOf('list', defineList);
