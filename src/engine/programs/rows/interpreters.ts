import type { Rows } from '../row.ts';

const NODE = `+interpreter -e|--eval=code -p|--print+string -r|--require|--import|--loader|--experimental-loader|--preload=load
  --env-file|--env-file-if-exists=environment -C|--conditions|--input-type|--title|--inspect-port|--watch-path|--tsconfig=
  --test-name-pattern|--test-skip-pattern|--test-reporter|--test-reporter-destination|--test-concurrency|--test-timeout=
  --disable-warning|--unhandled-rejections|--redirect-warnings|--icu-data-dir|--openssl-config|--diagnostic-dir=
  --dns-result-order|--experimental-default-type|--cpu-prof-dir|--cpu-prof-name|--heap-prof-dir|--localstorage-file=
  --allow-fs-read|--allow-fs-write|--run= -v|--version|-h+idle
  --test|--watch|--inspect|--inspect-brk|--no-warnings|--no-deprecation|--trace-warnings|--enable-source-maps|--expose-gc
  --experimental-strip-types|--experimental-transform-types|--experimental-vm-modules|--experimental-sqlite|--esm`;

/** Programs that run a script, or code that is given to them. */
export const INTERPRETERS: Rows = `
sh|bash|zsh|dash|ksh|mksh|ash|fish|csh|tcsh|nu|xonsh: +shell +system -c|--command+string -s+stdin -n|--version+idle
  -o|-O= --rcfile|--init-file=load --login|--noprofile|--norc|--posix|--verbose|--restricted script
source|.: +shell +system +inline script
pwsh|powershell: +powershell +words +abbreviates -command|-c=lines -file|-f=script -encodedcommand|-e|-ec=line+encoded
  -executionpolicy|-ep|-ex|-windowstyle|-outputformat|-inputformat= -workingdirectory|-wd=folder
  -noprofile|-nop|-noninteractive|-nologo|-noexit -version|-v+idle script
cmd: +powershell +open text

node|nodejs|tsx|ts-node|ts-node-esm|vite-node|babel-node|esno|jiti|zx|nodemon: ${NODE} script
node|nodejs: -c|--check+idle --run=text+given
ts-node|ts-node-esm: -P|--project|-O|--compiler-options= -T|--transpile-only|--swc|--files
nodemon: -x|--exec=line -w|--watch|-e|--ext|-i|--ignore=
tsx watch: +interpreter script
yarn node: ${NODE} script
bun: ${NODE} --cwd=folder -F|--filter|-c|--config= --bun|--hot|--smol|--silent task
bun run: +interpreter task
deno: +interpreter -c|--config|--import-map|--lock|--cert|--location|--seed|-L|--log-level|--ext= --preload=load
  -V|--version+idle --allow-all|--allow-read|--allow-write|--allow-net|--allow-env|--allow-run|--allow-sys|--watch
  --no-check|--quiet|--unstable|--reload script
deno run|serve: +interpreter script
deno eval: +interpreter code text
deno test|bench|fmt|lint|check|task|install|add|compile|doc|info|cache|upgrade|coverage|init|remove|outdated: text

python|py|pypy|ipython: +interpreter -c=snippet -m=module -W|-X|--check-hash-based-pycs= -V|--version|-h+idle script
coverage run: +interpreter -m=module --source|--include|--omit|--rcfile|--data-file= --branch|--append script
ruby: +interpreter -e=code -r=load -I|-E|--encoding= -C=folder -i?text+inplace -W|-F|-0|-x?text -c|--version+idle script
perl: +interpreter -e|-E=code -I= -M|-m|-F|-x|-C|-d|-V?text -i?text+inplace -v|--version+idle script
php: +interpreter +dashes -r=code -f=script -d|-c|-t|-S= -l|-v|--version|-i|-m+idle script
lua|luajit|rscript|r|julia|osascript|groovy|elixir|tclsh|expect|swift|kotlin|scala|runghc|racket|bb: +interpreter
  -e|--eval=code -v|--version+idle script
swift build|test|package|run|format: text
expect: -c=code
java: +interpreter +words -jar=script -cp|-classpath|-class-path|-p|-module-path|-source|-add-modules|-add-opens=
  -version+idle script
go: +words -c=folder
go run: +open -tags|-ldflags|-gcflags|-asmflags|-mod|-modfile|-overlay|-p|-pgo|-buildmode|-coverpkg=
  -exec|-toolexec=line -race|-v|-x|-a|-trimpath|-cover script
dart run: +interpreter script
`;
