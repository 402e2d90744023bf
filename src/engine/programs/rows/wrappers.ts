import type { Rows } from '../row.ts';

/** The system's ways to start another command. */
export const WRAPPERS: Rows = `
command: +reader +inline -v|-V+idle command
builtin|noglob|nocorrect: +reader +inline command
exec: +reader -a= command
eval: +reader +inline lines
env: +reader +assigns -u|--unset|-a|--argv0|-P= -C|--chdir=folder -S|--split-string=split --version+idle command
timeout|gtimeout: +reader -s|--signal|-k|--kill-after= text command
time: +reader -f|--format= -o|--output=write command
nice: +reader -n|--adjustment= command
ionice: +reader -c|--class|-n|--classdata= -p|--pid+idle command
stdbuf: +reader -i|--input|-o|--output|-e|--error= command
nohup|setsid|unbuffer|chronic|busybox|toybox: +reader command
caffeinate|arch|catchsegv|eatmydata|fakeroot|torsocks|tsocks|proxychains|rlwrap|winpty|start|valgrind|prlimit: -t|-w|-f=
  command
taskset|chrt|setarch|faketime|envdir|envchain: text command
cpulimit: -l|--limit|-p|-e= command
perf stat|record|trace: -e|-o|-p|-r|-F= command
gdb: +open +words -args=command -ex|-x|-p=
bwrap: --bind|--ro-bind|--dev-bind|--symlink|--setenv=pair --proc|--dev|--tmpfs|--chdir|--dir= command
chroot: +moves --userspec=text+sudo text command
flock: -w|--timeout|-E= -c|--command=line text command
strace|ltrace: -e|-p|-s|-u|-E|-P= -o=write command
unshare|firejail|numactl|dbus-run-session|ssh-agent|coproc: command
setpriv: --reuid|--euid|--ruid=text+sudo --regid|--groups= command
nsenter: -t|--target|-S|-G= command
xvfb-run: -s|--server-args|-n|--server-num|-e|-f= command
systemd-run: -u|--unit|-p|--property|-E|--setenv|--slice= --uid=text+sudo command
sandbox-exec: -f|-p|-n|-D= command
sshpass: -p|-d|-P= -f=read command
wsl: --unregister=text+destroy -d|--distribution|-u|--user|--cd= -e|--exec=command command
script: -c|--command=line write command
watch: -n|--interval= -d|--differences?text lines
entr: -s+string command
xargs: -a|--arg-file=read -I|-J=placeholder -i|--replace?placeholder -d|--delimiter|-E|-L|--max-lines=
  -n|--max-args|-P|--max-procs|-s|--max-chars|-R|-S= command
parallel: -a|--arg-file=read -I=placeholder -j|--jobs|-P|-n|-N|-L|-S|--colsep|--delay|--timeout|--joblog|--halt=
  --dry-run|--dryrun+idle lines
at|batch: +shell +stdin -f=load text
tmux new-session,new|new-window,neww|split-window,splitw|run-shell,run: -s|-t|-n|-x|-y|-l|-e|-F= -c=folder lines
tmux send-keys,send: -t|-N= lines
tmux: -L|-S|-f=
screen: -S|-c|-t|-p= -X|-r|-x|-ls|-list+idle command

sudo|sudo-rs: +sudo +assigns -u|--user|-g|--group|-p|--prompt|-C|--close-from|-R|--chroot|-T|-U|-r|--role|-t|--type|--host=
  -D|--chdir=folder -V|--version|-K|--remove-timestamp+idle command
sudoedit: +sudo write
doas|pkexec|run0|gsudo|dzdo|pfexec|pbrun: +sudo -u|--user|-C|-g|--group= --version+idle command
gosu|su-exec|setuidgid|s6-setuidgid: +sudo text command
su: +sudo +open -c|--command|--session-command=line -s|--shell|-g|--group|-G= -V|--version+idle text
runuser: +sudo -c|--command=line -u|--user|-s|--shell|-g|--group|-G= command
sg: -c=line text lines
chpst: -u=text+sudo -U|-e|-n|-l|-L|-m|-o|-b= command
runas|ksu: +sudo +open text
machinectl shell|login: +sudo +open text
`;

const CONTAINER = `+elsewhere -v|--volume|--mount=mount -w|--workdir= -e|--env|-u|--user|-p|--publish|--name|--network|--net=
  --entrypoint|--platform|-l|--label|-m|--memory|--cpus|-h|--hostname|--add-host|--cap-add|--device|--gpus|--pull=
  --restart|--tmpfs|--security-opt|--index= --rm|--detach|--interactive|--tty|--init|--privileged --env-file=environment text command`;

const UV = `--with|-w|--with-editable|--with-requirements|--from|-p|--python|--package|--extra|--group|--only-group=
  --no-group|--no-extra|--index|--default-index|-i|--index-url|--extra-index-url|-f|--find-links|--project|--color=
  --config-file|--cache-dir|--resolution|--prerelease|--exclude-newer|--link-mode|-P|--upgrade-package|-C=
  --env-file=environment --directory=folder --frozen|--locked|--no-sync|--no-project|--isolated|--active|--offline|--quiet
  --all-extras|--all-groups|--all-packages|--dev|--no-dev|--no-cache|--refresh|--exact`;

/** Package managers' and other tools' ways to start a command. */
export const RUNNERS: Rows = `
npx|pnpx|bunx: -p|--package|-w|--workspace|--registry|--cache|--prefix= -c|--call=line
  -y|--yes|--bun|--no|--no-install|--quiet command
npm exec,x: -p|--package= -c|--call=line command
pnpm exec|dlx: --package|--resume-from= -c|--shell-mode+string command
yarn exec|dlx: -p|--package= command
bun x: -p|--package= command
bun exec: lines
yarn workspace: +moves text again
yarn workspaces foreach: +moves --from|--include|--exclude|-j|--jobs= again
pnpm recursive,multi,m: +moves again
lerna exec: +moves --scope|--ignore|--concurrency= lines
microk8s|k3s|k0s|corepack|shx|rtk|nyc|c8|cross-env|env-cmd: +assigns command
cross-env-shell: +assigns lines
rtk proxy|err|test|summary: command
rtk read: +reader -l|--level|-m|--max-lines= read
rtk gain|discover|init|config: text
dotenv|dotenv-cli: +assigns -e|-f|--file=environment -c|-v= -p=text+reveals command
dotenv|dotenvx get|list: +reveals text
dotenv|dotenvx run: -f|--env-file=environment -e|--env= command
concurrently: -n|--names|-c|--prefix-colors|-p|--prefix|-s|--success|-m= line
hyperfine: -w|--warmup|-r|--runs|-n|-m|-M|--export-json|--export-markdown= -p|--prepare|-s|--setup|-c|--cleanup=line
  line
chokidar|chokidar-cli: -c|--command=line text
cargo watch: -s|--shell=line -x|--exec|-w|-i= text
watchexec: -w|--watch|-e|--exts|-i|--ignore|-f|--filter= lines

uv: ${UV}
uv run: -m|--module=module -s|--script|--gui-script command
uv tool run: command
uvx: ${UV} command
poetry|pdm: -C|--directory=folder -P|-p|--project=
poetry|pipenv|pdm|hatch|rye|pixi run: -e|--environment|--manifest-path= command
pipx run: --spec|--python|--pip-args= command
conda|mamba|micromamba run: -n|--name|-p|--prefix= --cwd=folder command
bundle|bundler|rbenv|pyenv|nodenv|asdf|opam|cabal|stack|composer|fnm exec: --using|--gemfile= command
go tool: command
pkgx: command
nvm exec: text command
volta run: --node|--npm|--yarn|--pnpm= command
rustup run: text command
mise|rtx: -C|--cd=folder -E|--env|-j|--jobs=
mise|rtx exec,x: +open -c|--command=line text
direnv exec: text command
devbox run: -c|--config= command
nix run: +open text
nix develop|shell: +open -c|--command=command text
nix-shell: +open --run|--command=line text
xcrun: --sdk|--toolchain= -f|--find+idle command
op|doppler|infisical run: +open --command=line text
aws-vault exec: +open text
sops exec-env|exec-file: text line
railway run: -s|--service|-e|--environment= command

docker|podman|nerdctl run|exec: ${CONTAINER}
docker|podman|nerdctl container|compose run|exec: ${CONTAINER}
docker-compose|podman-compose run|exec: ${CONTAINER}
heroku run: +elsewhere -a|--app|-r|--remote|-s|--size|-e|--env= lines
fly|flyctl ssh console: +elsewhere -C|--command=line text
ddev exec: +elsewhere -s|--service|-d|--dir= lines
lando ssh: +elsewhere -c|--command=line text
kamal app|server exec: +elsewhere -d|--destination|-r|--roles= lines
vagrant ssh: +elsewhere -c|--command=line text
kubectl|oc exec: +elsewhere -c|--container= text command
kubectl|oc run|debug: +elsewhere +open text
lxc|incus|multipass exec: +elsewhere text command
devcontainer exec: +elsewhere --workspace-folder|--config= command
`;
