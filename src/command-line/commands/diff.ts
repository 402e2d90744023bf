import { clisToCompare, diffTrees } from '../../analysis/diff/index.ts';
import { PROJECT_NAMES } from '../../analysis/diff/top-names.ts';
import { readTrees } from '../../host/trees.ts';
import { diffAnnotations, diffLines, diffMarkdown } from '../ui/diff-report.ts';
import { painter, print, printJson } from '../ui/output.ts';
import { sarifLog } from '../ui/sarif.ts';

interface Options {
  json?: boolean;
  sarif?: boolean;
  markdown?: boolean;
}

export async function diff(revisions: string[], options: Options): Promise<number> {
  const trees = readTrees(revisions, PROJECT_NAMES);
  const changes = await diffTrees(await clisToCompare(trees), trees);
  const isLooser = changes.some(({ direction }) => direction === 'looser');
  if (options.json) printJson({ status: isLooser ? 'fail' : 'ok', changes });
  else if (options.sarif) printJson(sarifLog(diffAnnotations(changes)));
  else print(options.markdown ? diffMarkdown(changes) : diffLines(changes, painter()));
  return Number(isLooser);
}
