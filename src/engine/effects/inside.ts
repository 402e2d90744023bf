import { isKnown, literal } from '../programs/argument.ts';
import { optionValue, withRole } from '../programs/usage.ts';
import { locate } from './paths.ts';
import { deeper, type Invocation, type Scope } from './state.ts';

/** From `-v ./a:/b:ro` and `--mount type=bind,src=./a,dst=/b`. A bare name is a volume, and no folder of ours. */
function mountsOf({ usage, shell, scope }: Invocation): Scope['mounts'] {
  return withRole(usage, 'mount')
    .filter(isKnown)
    .slice(0, 32)
    .flatMap(({ value }) => {
      const field = (names: string): string | undefined => value.match(`(?:^|,)(?:${names})=([^,]*)`)?.[1];
      const [here = '', there] = value.includes('=')
        ? [field('src|source'), field('dst|destination|target')]
        : value.split(/(?<!^[a-z]):/i);
      if (!there || !/^(?:[./]|[a-z]:)/i.test(here)) return [];
      return locate(literal(here), shell, scope).map(({ path }) => ({ here: path, there: there.replace(/\/$/, '') }));
    });
}

/** The folder and machine of what a call starts: `docker exec -w /a c make` runs `make` in a container, in `/a`. */
export function inside(call: Invocation): Invocation {
  const { usage, shell } = call;
  const { marks } = usage;
  const scope = deeper(call.scope);
  if (!marks.has('elsewhere'))
    return { ...call, shell: marks.has('moves') ? { ...shell, folders: undefined } : shell, scope };
  const elsewhere = marks.has('network') ? 'machine' : 'container';
  const folder = elsewhere === 'container' ? optionValue(usage, '-w') : undefined;
  return {
    ...call,
    shell: { ...shell, folders: folder && isKnown(folder) ? [folder.value] : undefined },
    scope: { ...scope, elsewhere, mounts: scope.elsewhere ? undefined : mountsOf(call) },
  };
}
