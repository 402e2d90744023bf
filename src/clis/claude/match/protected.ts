import type { Ruling } from './decision.ts';
import { comparable } from './path-pattern.ts';
import { among } from './words.ts';

const isProtectedFolder = among('.git .claude .vscode .idea .husky .cargo .devcontainer .yarn .mvn');
const isProtectedFile = among(`
  .gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .zshrc .zprofile .zshenv .zlogin
  .zlogout .profile .envrc .ripgreprc .mcp.json .claude.json .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs
  .pnpmfile.cjs bunfig.toml .bunfig.toml .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml lefthook.yml
  lefthook.yaml .lefthook.yml .lefthook.yaml gradle-wrapper.properties maven-wrapper.properties .devcontainer.json
  pyrightconfig.json`);

function protectedName(path: string): string | undefined {
  const names = comparable(path).split('/').slice(1, -1);
  const folder = names.find((name, index) => {
    const next = names[index + 1];
    return name === '.config'
      ? next === 'git'
      : isProtectedFolder(name) && !(name === '.claude' && next === 'worktrees');
  });
  const file = names.at(-1);
  // Windows reads `a.` and `PROGRA~1` as other names.
  return folder ?? (isProtectedFile(file) || /[. ]$|~\d/.test(file ?? '') ? file : undefined);
}

/** For the files that configure git, shells, editors, package managers and Claude Code itself. */
export function protection(paths: string[]): Ruling | undefined {
  const name = paths.map(protectedName).find(Boolean);
  return name ? { kind: 'protected', reason: `${name} is a protected path, which no allow rule opens` } : undefined;
}
