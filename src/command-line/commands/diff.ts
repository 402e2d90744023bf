import { diffTrees, projectNames } from '../../analysis/diff/index.ts';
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
  const loading = whileGitRuns(() => readableClis());
  const trees = await readTrees(revisions, loading.then(projectNames));
  const changes = await diffTrees(await loading, trees);
  const isLooser = changes.some(({ direction }) => direction === 'looser');
  if (options.json) printJson({ status: isLooser ? 'fail' : 'ok', changes });
  else if (options.sarif) printJson(sarifLog(diffAnnotations(changes)));
  else print(options.markdown ? diffMarkdown(changes) : diffLines(changes, painter()));
  return Number(isLooser);
}
