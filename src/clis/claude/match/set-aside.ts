import { toWord } from '../../../engine/shell/word.ts';
import type { LayerRule } from '../layers.ts';
import { parseRule } from '../rule.ts';
import { peelWrappers } from './bash/wrappers.ts';

const RUNNERS =
  `python python2 python3 node deno tsx ruby perl php lua npx bunx bash sh zsh fish ssh eval exec env xargs sudo
  timeout time nice nohup stdbuf command builtin noglob`.split(/\s+/);
const SCRIPT_RUNNERS = ['npm run', 'yarn run', 'pnpm run', 'bun run'];

/** While a classifier decides, Claude Code sets aside each allow that would let any code past it. */
export function isSetAside({ list, text }: Pick<LayerRule, 'list' | 'text'>): boolean {
  const { tool, specifier = '*' } = parseRule(text);
  if (list !== 'allow' || tool !== 'Bash') return false;
  const typed = specifier.replace(/:\*$/, ' *').trim().split(/\s+/);
  const words = typed
    .slice(
      Math.max(
        typed.findIndex((word) => !/^\w+=[^*$]*$/.test(word)),
        0,
      ),
    )
    .map((word) => toWord({ text: word }));
  const inner = (peelWrappers(words).at(-1)?.words ?? words).map((word) => word.text);
  const length = SCRIPT_RUNNERS.includes(inner.slice(0, 2).join(' ').replace(/\*$/, '')) ? 2 : 1;
  const program = inner.slice(0, length).join(' ');
  const [first, ...rest] = inner.slice(length);
  if (/^[[(]|\$/.test(program)) return true;
  const runners = [...RUNNERS, ...SCRIPT_RUNNERS];
  if (program.includes('*')) {
    const head = program.slice(0, program.indexOf('*'));
    return (
      head.includes('=') ||
      [...RUNNERS, ...(length > 1 ? SCRIPT_RUNNERS : [])].some((runner) => runner.startsWith(head))
    );
  }
  if (!runners.includes(program)) return false;
  if (first === undefined || first.startsWith('*') || (rest.length === 0 && /^\d.*\*$/.test(first))) return true;
  return first.startsWith('-') && (specifier.endsWith('*') || program === 'command');
}
