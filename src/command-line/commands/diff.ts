import { readTrees } from '../../host/trees.ts';
import { whileGitRuns } from '../../host/warm-up.ts';
import { diffAnnotations, diffLines, diffMarkdown } from '../ui/diff-report.ts';
import { painter, print, printJson } from '../ui/output.ts';
import { sarifLog } from '../ui/sarif.ts';
import { readableClis } from './readable-clis.ts';

interface Options {
  json?: boolean;
  sarif?: boolean;
  markdown?: boolean;
}

export async function diff(revisions: string[], options: Options): Promise<number> {
  const loading = whileGitRuns(() => Promise.all([readableClis(), import('../../analysis/diff/index.ts')]));
  const names = loading.then(([clis, { projectNames }]) => projectNames(clis));
  const [trees, [clis, { diffTrees }]] = await Promise.all([readTrees(revisions, names), loading]);
  const changes = await diffTrees(clis, trees);
  const isLooser = changes.some(({ direction }) => direction === 'looser');
  if (options.json) printJson({ status: isLooser ? 'fail' : 'ok', changes });
  else if (options.sarif) printJson(sarifLog(diffAnnotations(changes)));
  else print(options.markdown ? diffMarkdown(changes) : diffLines(changes, painter()));
  return Number(isLooser);
}
