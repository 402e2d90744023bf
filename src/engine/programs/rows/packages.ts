import type { Rows } from '../row.ts';

const PUBLISH = '+publish --dry-run+idle text';

/** Package managers, build tools and the ways that they publish. */
export const PACKAGES: Rows = `
npm|pnpm|yarn: --registry|--tag|--access|--otp|--loglevel|--userconfig|--cache|--reporter= -h|-v|--version+help
  --dry-run+idle -s|--silent|-g|--global|-y|--yes|--json
npm: +abbreviates -w|--workspace= -C|--prefix=folder --workspaces|-ws|--if-present text
pnpm: -F|--filter|--filter-prod=text+moves -r|--recursive+moves -C|--dir=folder -w|--workspace-root|--parallel|--stream
  --workspace-concurrency= task
yarn: --cwd=folder task
npm|pnpm run,run-script: text
yarn run: task
npm|pnpm|yarn test|install,i|ci|add|remove|update|build|start|pack|version|init|create|config: text
bun test|install,i|add|remove|update|build|init|create|pm|link|outdated: text
npm|pnpm ls,list|view,info,show|outdated|why,explain: +reader text
npm publish,pu,pub,publ,publi,publis|unpublish|deprecate: ${PUBLISH}
pnpm|bun|deno publish: ${PUBLISH}
# Yarn 1 has no dry run: it ignores the option, and publishes.
yarn publish: +publish --dry-run text
pnpm|yarn unpublish: ${PUBLISH}
yarn npm publish: ${PUBLISH}
lerna|changeset|changesets|beachball|vsce|ovsx|rush|jsr|clawhub|electron-forge|pkg-pr-new|pixi|mcp-publisher publish:
  ${PUBLISH}
npm dist-tag,dist-tags add|rm: ${PUBLISH}
vsce unpublish: ${PUBLISH}
nx release publish: ${PUBLISH}
nx release: -y|--yes+publish -d|--dry-run|--skip-publish+idle text
semantic-release|release-it|np|clean-publish: +publish -d|--dry-run|--preview|--version|-v|-h+idle text
auto shipit|canary|next|latest|release: ${PUBLISH} -d+idle
release-plz|jreleaser release|full-release|publish|deploy: ${PUBLISH}
electron-builder: -p|--publish @always|onTag*+publish text
web-ext sign: ${PUBLISH}
semantic-release changelog|generate-config: text
semantic-release version: +publish --print|--print-tag|--no-push+idle text
release-it: --changelog|--release-version+idle
tfx|tfx-cli extension publish: ${PUBLISH}
rimraf: +recursive remove
trash|del-cli: +recursive --dry-run+idle remove

# Tools that rewrite the files that they are given. For one with no row, "--write" and "--fix" say so.
black|isort|rustfmt: +inplace --check|--check-only|--diff+idle --config=
ruff format: +inplace --check|--diff+idle --config|--exclude=
ruff check: --fix+inplace --diff+idle --config|--exclude=
gofmt|goimports|gofumpt|shfmt|prettier: -w|--write+inplace --config|--ignore-path=
clang-format|autopep8|yapf: -i|--in-place+inplace
sd: +inplace -p|--preview+idle -f|-n= text text read

twine upload: +publish -h+help text
uv|poetry|pdm|hatch|flit|rye|maturin publish: ${PUBLISH} -h+help
maturin|anaconda|devpi|pixi|hf|huggingface-cli|rattler-build upload: ${PUBLISH}
setup.py: @upload|register+publish text
pip|uv list|show|freeze|tree: +reader text
uv pip list|show|freeze|tree: +reader text

cargo: -C=folder -Z|--config|--color|-p|--package|--manifest-path= -h+help -q|--quiet|-v|--locked|--offline text
cargo publish|yank: ${PUBLISH} -n+idle
cargo release|smart-release: -x|--execute+publish text
cargo workspaces,ws|hack|mono publish: ${PUBLISH}
cargo tree|metadata|search: +reader text
go build: -o=write
go list|version|doc: +reader text
gem push|yank|inabox|release: +publish -h+help --pretend+idle text
rake: @release|release:*|release[*+publish -n|--dry-run|-T|--tasks+idle text
mvn|mvnw: -pl|-rf|-f|-s|-P|-D|-T= -B|-q|-U|-e|-X|-o|-am|-ntp|--batch-mode|--quiet|--no-transfer-progress
  @deploy|deploy:*|release:perform|*:deploy|*:deploy-file|*:publish|jib:build+publish
  @nexus-staging:release|*:jib-maven-plugin*:build|docker:push+publish @flyway:clean|liquibase:dropAll+destroy text
gradle|gradlew: -x|--exclude-task|-p|--project-dir|-P|-D= -m|--dry-run+idle
  -q|--no-daemon|--parallel|--continue|--scan|--offline|--info|--stacktrace
  @publish|*:publish|*publishPlugins|*publish*Repository|*publish*Central|*publishToSonatype|uploadArchives|jib+publish
  @artifactoryPublish|*:jib|*dockerPush*|*eleaseStagingRepositor*|publish*Bundle+publish --publishImage+publish
  @*flywayClean+destroy --task= text
sbt|lein|mill: @*publish|*publishSigned|deploy|ci-release+publish text
clojure|clj: -T|-X|-M|-A?text @deploy+publish
dotnet nuget push|delete: ${PUBLISH}
nuget|choco|helm|oras|crane|buf|cog|ko|cachix|paket|apptainer|singularity|cloudsmith|ollama|package_cloud|flux push:
  ${PUBLISH}
helm cm-push: ${PUBLISH}
helm s3|gcs push: ${PUBLISH}
dart|flutter pub publish: ${PUBLISH} -n+idle
mix hex.publish: ${PUBLISH}
rebar3 hex publish: ${PUBLISH}
jf|jfrog rt upload,u: ${PUBLISH}
ko build|publish: +publish -L|--local+idle text
pack build: --publish+publish text
vagrant cloud publish: ${PUBLISH}
opam|conda|nimble|dub publish: ${PUBLISH}
gleam|rebar3|elm|spago|wasm-pack|wapm|vagrant publish: ${PUBLISH}
pod trunk|repo push: ${PUBLISH}
swift package-registry publish: ${PUBLISH}
cabal|stack|luarocks|conan|snapcraft upload: ${PUBLISH}
ansible-galaxy collection publish: ${PUBLISH}
eas|eas-cli submit: ${PUBLISH}
fastlane deliver|supply|pilot: ${PUBLISH}
fastlane run: @upload_to_*|deliver|supply|pilot|pod_push+publish text
altool: --upload-app|--upload-package+publish
earthly: --push+publish
cpan-upload|dput: ${PUBLISH}
goreleaser: +publish --snapshot|-h|-v|--version+idle
goreleaser build|check|init|healthcheck|help|completion|jsonschema: text
goreleaser release|publish: ${PUBLISH} --skip-publish+idle --skip=

docker|podman|nerdctl|buildah: --context|-c|-H|--host|--config|-l|--log-level= -D|--debug
docker|podman|nerdctl|buildah|finch|docker-compose|podman-compose push: ${PUBLISH}
docker|podman|nerdctl image|manifest|compose|plugin push: ${PUBLISH}
docker|podman compose: -f|--file|-p|--project-name|--profile|--project-directory= --env-file=environment
docker-compose|podman-compose: -f|--file|-p|--project-name|--profile= --env-file=environment
docker|docker-compose|depot|skaffold build: --push+publish -o|--output|-t|--tag|-f|--file|--build-arg= text
docker buildx build,b|bake: --push+publish -o|--output|-t|--tag|-f|--file|--build-arg= --print+idle text
docker compose build: --push+publish text
docker compose publish: ${PUBLISH}
buildctl build: -o|--output= text
regctl image copy: ${PUBLISH}
crane copy,cp|tag|mutate: ${PUBLISH}
docker buildx imagetools create: ${PUBLISH}
skopeo copy|sync: --src|--dest|--src-creds|--dest-creds= text
docker|podman ps|images|logs|inspect|version|info: +reader text
docker|podman compose ps|logs|ls: +reader text
docker|podman|kubectl cp: +recursive copy
`;
