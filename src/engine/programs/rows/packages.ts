import type { Rows } from '../row.ts';

const PUBLISH = '+publish --dry-run+idle text';

/** Package managers, build tools and the ways that they publish. */
export const PACKAGES: Rows = {
  'npm|pnpm|yarn': `--registry|--tag|--access|--otp|--loglevel|--userconfig|--cache|--reporter= -h|-v|--version+help
    --dry-run+idle -s|--silent|-g|--global|-y|--yes|--json`,
  npm: '+abbreviates -w|--workspace= -C|--prefix=folder --workspaces|-ws|--if-present text',
  pnpm: `-F|--filter|--filter-prod=text+moves -r|--recursive+moves -C|--dir=folder -w|--workspace-root|--parallel|--stream
    --workspace-concurrency= task`,
  yarn: '--cwd=folder task',
  'npm|pnpm|yarn run,run-script|test|install,i|ci|add|remove|update|build|start|pack|version|init|create|config':
    'text',
  'bun test|install,i|add|remove|update|build|init|create|pm|link|outdated': 'text',
  'npm|pnpm ls,list|view,info,show|outdated|why,explain': '+reader text',
  'npm publish,pu,pub,publ,publi,publis|unpublish|deprecate': PUBLISH,
  'pnpm|bun|deno publish': PUBLISH,
  // Yarn 1 has no dry run: it ignores the option, and publishes.
  'yarn publish': '+publish --dry-run text',
  'pnpm|yarn unpublish': PUBLISH,
  'yarn npm publish': PUBLISH,
  'lerna|changeset|vsce|ovsx|rush|jsr|clawhub|electron-forge publish': PUBLISH,
  'npm dist-tag,dist-tags add|rm': PUBLISH,
  'vsce unpublish': PUBLISH,
  'nx release publish': PUBLISH,
  'semantic-release|release-it|np': '+publish -d|--dry-run|--preview|--version|-v|-h+idle text',
  rimraf: '+recursive remove',
  'trash|del-cli': '+recursive --dry-run+idle remove',

  'twine upload': '+publish -h+help text',
  'uv|poetry|pdm|hatch|flit|rye|maturin publish': `${PUBLISH} -h+help`,
  'maturin|anaconda|devpi upload': PUBLISH,
  'setup.py': '@upload|register+publish text',
  'pip|uv list|show|freeze|tree': '+reader text',
  'uv pip list|show|freeze|tree': '+reader text',

  cargo: '-C=folder -Z|--config|--color|-p|--package|--manifest-path= -h+help -q|--quiet|-v|--locked|--offline text',
  'cargo publish|yank': `${PUBLISH} -n+idle`,
  'cargo release': '-x|--execute+publish text',
  'cargo workspaces,ws publish': PUBLISH,
  'cargo tree|metadata|search': '+reader text',
  'go list|version|doc': '+reader text',
  'gem push|yank': '+publish -h+help text',
  rake: '@release|release:*+publish -n|--dry-run|-T|--tasks+idle text',
  'mvn|mvnw': `-pl|-rf|-f|-s|-P|-D|-T= -B|-q|-U|-e|-X|-o|-am|-ntp|--batch-mode|--quiet|--no-transfer-progress
    @deploy|deploy:*|release:perform|*:deploy|*:publish|jib:build+publish text`,
  'gradle|gradlew': `-x|--exclude-task|-p|--project-dir|-P|-D= -m|--dry-run+idle -q|--no-daemon|--parallel|--continue|--scan|--offline|--info|--stacktrace
    @publish|*:publish|publishPlugins|*publish*Repository|*publishTo*Central|*publishToSonatype|uploadArchives|jib+publish
    @help+idle text`,
  'sbt|lein|mill': '@publish|publishSigned|deploy|ci-release+publish text',
  'dotnet nuget push|delete': PUBLISH,
  'nuget|choco|helm|oras|crane|buf|cog|ko push': PUBLISH,
  'helm cm-push': PUBLISH,
  'dart|flutter pub publish': `${PUBLISH} -n+idle`,
  'mix hex.publish': PUBLISH,
  'gleam|rebar3|elm|spago|wasm-pack|wapm|vagrant publish': PUBLISH,
  'pod trunk|repo push': PUBLISH,
  'swift package-registry publish': PUBLISH,
  'cabal|stack|luarocks|conan|snapcraft upload': PUBLISH,
  'ansible-galaxy collection publish': PUBLISH,
  'cpan-upload|dput': PUBLISH,
  goreleaser: '+publish --snapshot|-h|-v|--version+idle',
  'goreleaser build|check|init|healthcheck|help|completion|jsonschema': 'text',
  'goreleaser release|publish': `${PUBLISH} --skip-publish+idle --skip=`,

  'docker|podman|nerdctl|buildah': `--context|-c|-H|--host|--config|-l|--log-level= -D|--debug`,
  'docker|podman|nerdctl|buildah|docker-compose|podman-compose push': PUBLISH,
  'docker|podman image|manifest|compose|plugin push': PUBLISH,
  'docker|podman compose': '-f|--file|-p|--project-name|--profile|--project-directory= --env-file=maybe',
  'docker-compose|podman-compose': '-f|--file|-p|--project-name|--profile= --env-file=maybe',
  'docker build': '--push+publish -o|--output|-t|--tag|-f|--file|--build-arg= text',
  'docker buildx build,b|bake': '--push+publish -o|--output|-t|--tag|-f|--file|--build-arg= --print+idle text',
  'crane copy,cp': PUBLISH,
  'docker buildx imagetools create': PUBLISH,
  'skopeo copy|sync': '--src|--dest|--src-creds|--dest-creds= text',
  'docker|podman ps|images|logs|inspect|version|info': '+reader text',
  'docker|podman compose ps|logs|ls': '+reader text',
  'docker|podman|kubectl cp': '+recursive copy',
};
