import type { Effects } from '../../model/effects.ts';
import type { Objection } from '../../model/hook.ts';
import { rulesFor, rulesMet } from './commands.ts';
import type { Scene } from './scene.ts';
import { ask, quoted } from './wording.ts';

/** For a CLI whose allow for `make *` also runs `X="$(anything)" make` and `PATH=. make`. */
export function looseAllowObjections({ runs, files }: Effects, scene: Scene): Objection[] {
  const outer = runs.filter(({ text, steered }) => steered || /\$\(|`|[<>]\(/.test(text));
  if (outer.length === 0) return [];
  const rules = scene.recordsAt().flatMap((record) => record.rules);
  const allows = rulesFor(
    runs,
    rules.filter(({ effect, tool }) => effect === 'allow' && tool === 'shell'),
  );
  const writers = new Set(files.flatMap(({ access, run }) => (access === 'write' || access === 'remove' ? run : [])));
  const ungranted = runs.filter((run, at) => writers.has(at) || !(run.onlyReads || rulesMet(run, allows).length > 0));
  return outer.flatMap((command) => {
    const [allow] = rulesMet(command, allows);
    if (!allow || allow.pattern === '') return [];
    const nested = ungranted.find(({ text }) => text !== command.text && command.text.includes(text));
    if (!nested && !command.steered) return [];
    const extra = nested ? quoted(nested.text) : 'a variable that changes which code runs';
    return ask(`The allow for ${quoted(allow.pattern)} does not cover ${extra}. Run each command on its own.`);
  });
}
